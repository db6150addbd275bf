import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { codeOf, messageOf, UsageError } from "../../host/errors.ts";
import { homeFolder, trustHome } from "../../host/home.ts";
import { withLock } from "../../host/lock.ts";

/** Keys by provider. Names that this version does not know are kept. */
const credentialsSchema = z.record(z.string(), z.string());
type Credentials = z.infer<typeof credentialsSchema>;

export function credentialsFile(): string {
  return join(trustHome(), "credentials.json");
}

export function readCredentials(): Credentials {
  const file = credentialsFile();

  try {
    return credentialsSchema.parse(JSON.parse(readFileSync(file, "utf8")));
  } catch (error) {
    const code = codeOf(error);
    if (code === "ENOENT") return {};
    if (code)
      throw new UsageError(`Cannot read ${file} (${code}).`, "Check its owner and mode, and TRUST_HOME.");

    // The parser's own message would quote the file, and so a key.
    const remedy = 'Mend it to read {"PROVIDER": "KEY"}, or delete it and run `trust login` again.';
    throw new UsageError(`${file} is damaged.`, remedy);
  }
}

/** Applies a change under a lock, and returns the credentials as they were. */
export function changeCredentials(change: (credentials: Credentials) => Credentials): Promise<Credentials> {
  return withLock("credentials", async () => {
    const before = readCredentials();
    write(change(before));
    return before;
  });
}

/** A kill or a full disk leaves the old file or the new one, never a part. */
function write(credentials: Credentials): void {
  const file = credentialsFile();
  const draft = join(homeFolder(), "credentials.draft");

  try {
    rmSync(draft, { force: true });
    if (Object.keys(credentials).length === 0) {
      rmSync(file, { force: true });
      return;
    }
    writeFileSync(draft, `${JSON.stringify(credentials, null, 2)}\n`, {
      mode: 0o600,
      flag: "wx",
      flush: true,
    });
    renameSync(draft, file);
  } catch (cause) {
    const remedy = "Check the free space and the permissions of that folder.";
    throw new UsageError(`Cannot write ${file}: ${messageOf(cause)}`, remedy, { cause });
  }
}
