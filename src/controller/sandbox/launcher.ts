import type { NatsConnection } from "@nats-io/transport-node";
import type { Service } from "../config/sandbox-settings.ts";
import type { SandboxLostError } from "./faults.ts";

/** What a sandbox's image is made of. With no `toolchain`, it is the shared base. */
export interface ImageRecipe {
  toolchain?: string;
  version?: string;
}

export interface Bus {
  connection: NatsConnection;
  /** Credentials that open one sandbox's subjects and nothing else. */
  credentialsFor(sandbox: string, lifetimeSeconds: number): Promise<string>;
}

export interface Container {
  /** Resolves with the reason when the container ends, however it does. */
  ended: Promise<SandboxLostError>;
  /** Starts a service on the sandbox's loopback. Its `ended` resolves with its last output. */
  startService(service: Service): Promise<{ ended: Promise<string> }>;
  /** Keeps the container's files as an environment, and returns the image that starts from them. */
  saveAs(key: string): Promise<string>;
  remove(): Promise<void>;
}

/** Starts, watches and removes containers. Everything else goes over NATS. */
export interface Launcher {
  bus(): Promise<Bus>;
  /** Names a recipe's image by its content, without making it. */
  imageName(recipe: ImageRecipe): Promise<string>;
  ensureImage(recipe: ImageRecipe): Promise<string>;
  findEnvironment(key: string): Promise<string | undefined>;
  hasImage(image: string): Promise<boolean>;
  removeImage(image: string): Promise<void>;
  /** Starts a runner in an image, with these variables. */
  start(image: string, env: Record<string, string>): Promise<Container>;
  /** Why the bus went away. */
  explainDisconnection(): Promise<SandboxLostError>;
  close(): Promise<void>;
}
