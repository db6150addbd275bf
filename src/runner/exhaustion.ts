import { existsSync, readFileSync, statfsSync } from "node:fs";
import { places } from "../protocol/layout.ts";

// cgroup v2, then v1.
const memoryEvents = ["/sys/fs/cgroup/memory.events", "/sys/fs/cgroup/memory/memory.oom_control"];

const nearlyFullBytes = 4 * 1024 * 1024;

/** Tells a command that failed by itself from one that ran out of memory or disk. */
export class ExhaustionWatch {
  private memoryKills = 0;

  cause(): "out_of_memory" | "disk_full" | undefined {
    const before = this.memoryKills;
    this.memoryKills = countMemoryKills();
    if (this.memoryKills > before) return "out_of_memory";

    const { bavail, bsize } = statfsSync(places.workspace);
    return bavail * bsize < nearlyFullBytes ? "disk_full" : undefined;
  }
}

function countMemoryKills(): number {
  const file = memoryEvents.find(existsSync);
  return Number(file && /^oom_kill (\d+)$/m.exec(readFileSync(file, "utf8"))?.[1]) || 0;
}
