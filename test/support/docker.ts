import { execFileSync } from "node:child_process";

export function dockerLines(...args: string[]) {
  return execFileSync("docker", args, { encoding: "utf8", stdio: "pipe" }).split("\n").filter(Boolean);
}
