import type { ServerResponse } from "node:http";
import type { Chat, Protocol } from "./protocol.ts";
import type { FakeReply } from "./script.ts";

/** The answering half of one request. Writes to a client that has gone away are dropped. */
export class Exchange {
  private readonly response: ServerResponse;
  private readonly protocol: Protocol;

  constructor(response: ServerResponse, protocol: Protocol) {
    this.response = response;
    this.protocol = protocol;
  }

  json(status: number, body: unknown, headers = {}) {
    this.response
      .writeHead(status, { "content-type": "application/json", ...headers })
      .end(JSON.stringify(body));
  }

  /** Once the stream has begun, an error can only be an event in it. */
  fail(status: number, message: string, retryAfter?: number) {
    const { response, protocol } = this;
    if (response.headersSent) return void response.end(protocol.errorFrame(status, message));

    const headers = retryAfter === undefined || protocol.advisesInBody ? {} : { "retry-after": retryAfter };
    this.json(status, protocol.errorBody(status, message, retryAfter), headers);
  }

  /** Keeps the stream alive until the reply is there, then sends it. */
  async answer(chat: Chat, reply: Promise<FakeReply>, pingMs: number) {
    const pings = setInterval(() => this.stream(chat, [this.protocol.ping]), pingMs);
    this.response.once("close", () => clearInterval(pings));

    this.send(chat, await reply.finally(() => clearInterval(pings)));
  }

  private send(chat: Chat, reply: FakeReply) {
    if (!("fault" in reply)) return void this.stream(chat, chat.frames(reply)).end();
    if (reply.fault === "too_long") return this.fail(400, this.protocol.tooLong);
    if (reply.fault === "status")
      return this.fail(reply.status, reply.message ?? "Injected fault", reply.retryAfter);

    const response = this.stream(chat, chat.frames({ text: "This reply is cut" }).slice(0, -1));
    if (reply.fault === "stream_error") this.fail(529, "Overloaded");
    if (reply.fault === "early_end") response.end();
    if (reply.fault === "disconnect") response.write("", () => response.destroy());
  }

  private stream(chat: Chat, frames: string[]) {
    const { response } = this;
    const opening = response.headersSent ? [] : chat.opening;
    if (!response.headersSent) response.writeHead(200, { "content-type": this.protocol.contentType });

    for (const frame of [...opening, ...frames]) response.write(frame);
    return response;
  }
}
