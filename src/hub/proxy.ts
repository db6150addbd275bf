import type { NatsConnection } from "@nats-io/transport-node";
import { RequestError, Server } from "proxy-chain";
import { subjects } from "../protocol/layout.ts";
import type { EgressDecision, EgressQuestion } from "../protocol/messages.ts";

const revoked: EgressDecision = { allow: false, reason: "This sandbox has no network." };

/**
 * Starts the egress proxy, and returns its port. It holds no policy: it asks the sandbox's controller about
 * each connection, so a token dies with the fetch, or with the controller, that it belongs to.
 */
export async function startProxy(bus: Promise<NatsConnection>): Promise<number> {
  const server = new Server({
    host: "127.0.0.1",
    port: 0,
    prepareRequestFunction: async ({ username, password, hostname, port }) => {
      if (!/^[0-9a-f]{1,64}$/.test(username ?? "")) return { requestAuthentication: true };

      const decision = await ask(await bus, username, { token: password, host: hostname, port });
      if (!decision.allow) throw new RequestError(decision.reason, 403);
      return { upstreamProxyUrl: decision.upstream };
    },
  });

  await server.listen();
  return server.port;
}

async function ask(bus: NatsConnection, sandbox: string, question: EgressQuestion): Promise<EgressDecision> {
  try {
    const reply = await bus.request(subjects.egress(sandbox), JSON.stringify(question), { timeout: 10_000 });
    return reply.json<EgressDecision>();
  } catch {
    return revoked;
  }
}
