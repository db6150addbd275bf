import { existsSync, readFileSync, statfsSync } from "node:fs";
import { places } from "../protocol/layout.ts";

// cgroup v2, then v1.
const memoryEvents = ["/sys/fs/cgroup/memory.events", "/sys/fs/cgroup/memory/memory.oom_control"].find(
  existsSync,
);

const nearlyFullBytes = 4 * 1024 * 1024;

/** Tells a command that failed by itself from one that ran out of memory or disk. Make one as it starts. */
export class ExhaustionWatch {
  private readonly memoryKills = countMemoryKills();

  cause(): "out_of_memory" | "disk_full" | undefined {
    if (countMemoryKills() > this.memoryKills) return "out_of_memory";

    const { bavail, bsize } = statfsSync(places.workspace);
    return bavail * bsize < nearlyFullBytes ? "disk_full" : undefined;
  }
}

function countMemoryKills(): number {
  return Number(memoryEvents && /^oom_kill (\d+)$/m.exec(readFileSync(memoryEvents, "utf8"))?.[1]) || 0;
}
