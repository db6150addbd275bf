/** Fixed places and names that the controller, the hub and the runner agree on. */

export const sandboxUser = 10001;

export const places = {
  workspace: "/workspace",
  home: "/home/sandbox",
  /** Package managers and installed packages that live outside the workspace. */
  environment: "/opt/environment",
  /** The runner's own git objects and index. */
  state: "/var/lib/trust",
  /** The runner with its own Node and git, and the sockets that lead to the hub. Read-only. */
  runtime: "/opt/trust",
  natsSocket: "/opt/trust/sockets/nats.sock",
  proxySocket: "/opt/trust/sockets/proxy.sock",
} as const;

export const natsPort = 4222;

/** Bodies travel in pieces of this size, under NATS's payload limit of 1 MiB. */
export const chunkBytes = 512 * 1024;

/** How many pieces of streamed output may be unconsumed at once. */
export const outputWindow = 16;

export const heartbeatMs = 3_000;

/** A runner that hears nothing for this long has lost its controller, and exits. */
export const silenceMs = 30_000;

/** The runner's exit status when it cannot reach the hub. */
export const unreachableStatus = 69;

export const subjects = {
  toRunner: (sandbox: string): string => `sandbox.${sandbox}.in`,
  fromRunner: (sandbox: string): string => `sandbox.${sandbox}.out`,
  egress: (sandbox: string): string => `egress.${sandbox}`,
  hubInbox: "hub.inbox",
};
