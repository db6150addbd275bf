import { rmSync } from "node:fs";
import { expect, it } from "vitest";
import { trust } from "../../support/cli.ts";
import { dockerLines } from "../../support/docker.ts";
import { folderWith, repositoryWith, runGit, writeFiles } from "../../support/folders.ts";
import { containersOf, controllerIn, ownHome } from "../../support/homes.ts";

it("starts the next clean sandbox ahead of need, brings it up to date, and replaces it if it has died", async () => {
  const { hub } = ownHome();
  const cwd = folderWith({ "a.txt": "first", "gone.txt": "secret" });
  const controller = await controllerIn(cwd);
  const sandboxes = await controller.sandboxes(true);
  const look = async () => {
    const { output } = await sandboxes.use(await controller.capture(), (sandbox) =>
      sandbox.shell(
        "cat a.txt; ls; touch used; git cat-file --batch-all-objects --batch | grep -ao secret || true",
      ),
    );
    await sandboxes.settled();
    return output;
  };

  await look();
  const waiting = containersOf(hub());
  expect(waiting).toHaveLength(1);

  writeFiles(cwd, { "a.txt": "second\n" });
  const sandbox = await sandboxes.lease(await controller.capture());
  expect((await sandbox.shell("cat a.txt; touch in-waiting")).output).toBe("second\n");
  expect(dockerLines("exec", waiting[0], "ls")).toEqual(["a.txt", "gone.txt", "in-waiting"]);
  sandboxes.release(sandbox);

  // The one that waits now was given the file, so it must not be used.
  writeFiles(cwd, { ".gitignore": "gone.txt\n" });
  expect(await look()).toBe("second\na.txt\n");

  dockerLines("rm", "--force", ...containersOf(hub()));
  expect(await look()).toBe("second\na.txt\n");

  await sandboxes.close();
  expect(containersOf(hub())).toEqual([]);
});

it("caches a large project's committed files on its second use, and still shows every change", async () => {
  const files = Object.fromEntries(Array.from({ length: 250 }, (_item, index) => [`src/${index}`, "old"]));
  const cwd = repositoryWith({ ...files, "src/9": "hidden" });
  writeFiles(cwd, { untracked: "secret", "src/1": "secret" });
  const look = (word = "secret") => {
    const script = `cat src/[0-3]; git status -s; git cat-file --batch-all-objects --batch | grep -ac ${word}`;
    return trust(["exec", "--", "sh", "-c", script], { cwd });
  };

  expect(await look()).toMatchObject({ stdout: "oldsecretoldold1\n", stderr: "" });
  expect(await look()).toMatchObject({
    stdout: "oldsecretoldold1\n",
    stderr: expect.stringContaining("249 committed"),
  });

  for (const path of ["untracked", "src/3"]) rmSync(`${cwd}/${path}`);
  writeFiles(cwd, { "src/1": "old", "src/2": "new" });
  expect(await look()).toMatchObject({ stdout: "oldoldnew0\n", stderr: "" });

  // A committed file that is then ignored must not linger in the cache.
  writeFiles(cwd, { ".gitignore": "src/9\n" });
  runGit(cwd, "rm", "--cached", "src/9");
  expect(await look("hidden")).toMatchObject({
    stdout: "oldoldnew0\n",
    stderr: expect.stringContaining("Caching"),
  });

  dockerLines("rmi", (await controllerIn(cwd)).facts.get("origin", cwd).image);
  expect((await look()).stdout).toBe("oldoldnew0\n");
});
