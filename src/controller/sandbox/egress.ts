import { randomBytes } from "node:crypto";
import type { Msg, Subscription } from "@nats-io/transport-node";
import { subjects } from "../../protocol/layout.ts";
import { type EgressDecision, egressQuestion } from "../../protocol/messages.ts";
import { bypassesProxy } from "./network.ts";
import type { Sandbox } from "./sandbox.ts";

/** One fetch's way out. It answers the proxy's questions until it is revoked, and notes the hosts. */
export class Egress {
  readonly contacted = new Set<string>();
  readonly refused = new Set<string>();
  private readonly token = randomBytes(24).toString("hex");
  private readonly upstream?: string;
  private readonly subscription: Subscription;

  /** `allowed` holds HOST, HOST:PORT, *.DOMAIN, or * for any host. */
  constructor(
    private readonly sandbox: Sandbox,
    private readonly allowed: string[],
    upstream: string | undefined,
  ) {
    this.upstream = upstream;
    this.subscription = sandbox.connection.subscribe(subjects.egress(sandbox.id), {
      callback: (_error, message) => void message.respond(JSON.stringify(this.decide(message))),
    });
  }

  /** The proxy's address inside the sandbox, with the token. */
  async proxyUrl(): Promise<string> {
    return `http://${this.sandbox.id}:${this.token}@127.0.0.1:${await this.sandbox.openProxy()}`;
  }

  revoke(): void {
    this.subscription.unsubscribe();
  }

  private decide(message: Msg): EgressDecision {
    const { data: question } = egressQuestion.safeParse(message.json());
    if (question?.token !== this.token) return { allow: false, reason: "This sandbox has no network." };

    const host = question.host.toLowerCase();
    const address = hostAndPort(host, question.port);
    if (this.allowed.some((entry) => matches(entry, address))) {
      this.contacted.add(address);
      return { allow: true, upstream: bypassesProxy(host) ? undefined : this.upstream };
    }

    if (this.refused.size < 20) this.refused.add(address);
    return { allow: false, reason: `trust does not allow ${address}. See sandbox.network.allow.` };
  }
}

/** A host alone stands for its web ports. */
export function hostAndPort(host: string, port: number): string {
  return [0, 80, 443].includes(port) ? host : `${host}:${port}`;
}

function matches(entry: string, address: string): boolean {
  const pattern = entry.replace(/:(80|443)$/, "");
  return (
    pattern === "*" || (pattern.startsWith("*.") ? address.endsWith(pattern.slice(1)) : address === pattern)
  );
}
