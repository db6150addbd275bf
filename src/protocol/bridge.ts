import { once } from "node:events";
import { type AddressInfo, connect, createServer, type ListenOptions, type NetConnectOpts } from "node:net";

/**
 * Forwards connections between a loopback port and a Unix socket. Sandboxes have no network and reach
 * the hub by sockets, while NATS and package managers speak only TCP. Returns the port, if it opened one.
 */
export async function bridge(from: ListenOptions, to: NetConnectOpts): Promise<number> {
  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({ ...to, noDelay: true });
    near.on("error", () => far.destroy()).pipe(far);
    far.on("error", () => near.destroy()).pipe(near);
  });

  await once(server.listen(from), "listening");
  return (server.address() as AddressInfo).port;
}
