import { createPrivateKey, sign } from "node:crypto";
import { join } from "node:path";
import {
  createAccount,
  createOperator,
  createUser,
  encodeAccount,
  encodeOperator,
  encodeUser,
  type KeyPair,
} from "@nats-io/jwt";
import { homeFolder } from "../../host/home.ts";
import { withLock } from "../../host/lock.ts";
import { readStateFile, writeStateFile } from "../../host/state-file.ts";
import { subjects } from "../../protocol/layout.ts";

/** The keys of one user's hub. The hub gets `serverConfig` and `hubJwt`, with which it can issue nothing. */
export interface NatsIdentity {
  serverConfig: string;
  accountKey: string;
  /** The account's Ed25519 seed, in hex. */
  accountSeed: string;
  /** A bearer token proves no key, so every user can have the same one as its subject. */
  userKey: string;
  controllerJwt: string;
  hubJwt: string;
}

type Keys = Pick<NatsIdentity, "accountKey" | "accountSeed" | "userKey">;

interface Access {
  publish: string;
  subscribe: string;
}

export async function natsIdentity(): Promise<NatsIdentity> {
  const path = join(homeFolder(), "nats-identity.json");
  const create = async (): Promise<NatsIdentity> => {
    const identity = readStateFile<NatsIdentity>(path) ?? (await newIdentity());
    writeStateFile(path, identity);
    return identity;
  };
  return readStateFile<NatsIdentity>(path) ?? withLock(path, create);
}

export function sandboxJwt(
  identity: NatsIdentity,
  sandbox: string,
  lifetimeSeconds: number,
): Promise<string> {
  const access = { publish: subjects.fromRunner(sandbox), subscribe: subjects.toRunner(sandbox) };
  return bearerJwt(identity, access, Math.ceil(Date.now() / 1000 + lifetimeSeconds));
}

async function newIdentity(): Promise<NatsIdentity> {
  const operator = createOperator();
  const account = createAccount();
  const limits = { conn: -1, subs: -1, data: -1, payload: -1, imports: 0, exports: 0, leaf: 0 };
  const accountJwt = await encodeAccount("trust", account, { limits }, { signer: operator });

  const seed = (account as KeyPair & { getRawSeed(): Uint8Array }).getRawSeed();
  const keys = {
    accountKey: account.getPublicKey(),
    accountSeed: Buffer.from(seed).toString("hex"),
    userKey: createUser().getPublicKey(),
  };
  return {
    ...keys,
    serverConfig: [
      `operator: "${await encodeOperator("trust", operator)}"`,
      "resolver: MEMORY",
      `resolver_preload: { ${account.getPublicKey()}: "${accountJwt}" }`,
    ].join("\n"),
    controllerJwt: await bearerJwt(keys, { publish: ">", subscribe: ">" }),
    hubJwt: await bearerJwt(keys, { publish: subjects.egress("*"), subscribe: `${subjects.hubInbox}.>` }),
  };
}

function bearerJwt(keys: Keys, access: Access, exp?: number): Promise<string> {
  const user = { bearer_token: true, pub: { allow: [access.publish] }, sub: { allow: [access.subscribe] } };
  return encodeUser("trust", keys.userKey, nativeSigner(keys), user, { exp });
}

/** The library's own Ed25519 is plain JavaScript, and would add a tenth of a second to every sandbox's start. */
function nativeSigner({ accountKey, accountSeed }: Keys): KeyPair {
  const pkcs8 = Buffer.from(`302e020100300506032b657004220420${accountSeed}`, "hex");
  const key = createPrivateKey({ key: pkcs8, format: "der", type: "pkcs8" });

  const signer: Pick<KeyPair, "getPublicKey" | "getPrivateKey" | "sign"> = {
    getPublicKey: () => accountKey,
    getPrivateKey: () => pkcs8,
    sign: (data) => sign(null, data, key),
  };
  return signer as KeyPair;
}
