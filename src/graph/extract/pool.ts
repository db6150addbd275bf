import { availableParallelism } from "node:os";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { packageRoot } from "../../host/package-root.ts";
import { type Extracted, type ExtractJob, extractFile } from "./extract-file.ts";
import { tuneEngine } from "./tune-engine.ts";

// A worker takes about as long to start as this much text takes to read.
const textPerWorker = 300_000;
// The main thread stores every result, which is all that it can do with this many workers.
const mostWorkers = 4;
const fewFiles = 10;
const textPerBatch = 20_000;
const batchesAhead = 3;

/** Extracts the files on this thread and, where that pays, on workers. Results come in any order. */
export async function extractAll(jobs: ExtractJob[], save: (result: Extracted) => void): Promise<void> {
  const queue = jobs.toSorted((a, b) => a.text.length - b.text.length);
  const total = jobs.reduce((sum, { text }) => sum + text.length, 0);
  const count = Math.min(availableParallelism() - 1, mostWorkers, Math.floor(total / textPerWorker));
  const extractors = Array.from({ length: count }, () => new Extractor(queue, save));

  if (count === 0 && jobs.length > fewFiles) tuneEngine();

  try {
    for (let job = queue.pop(); job; job = queue.pop()) {
      save(await extractFile(job));
      if (count > 0) await nextTurn();
    }
    for (const extractor of extractors) await extractor.drained();
  } finally {
    for (const extractor of extractors) extractor.stop();
  }
}

/** A worker that takes batches from the shared queue. */
class Extractor {
  private readonly worker: Worker;
  private waiting = 0;
  private fault: unknown;
  private wake: (() => void) | undefined;

  constructor(
    private readonly queue: ExtractJob[],
    private readonly save: (result: Extracted) => void,
  ) {
    this.worker = new Worker(join(packageRoot, "dist/graph-worker.cjs"), {
      workerData: queue.at(-1)?.language,
    });
    this.worker.on("message", (results: Extracted[]) => this.receive(results));
    this.worker.once("message", tuneEngine);
    this.worker.on("error", (error) => this.fail(error));
  }

  async drained(): Promise<void> {
    while (this.waiting > 0 && !this.fault) {
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    }
    if (this.fault) throw this.fault;
  }

  stop(): void {
    this.worker.removeAllListeners("message");
    void this.worker.terminate();
  }

  private receive(results: Extracted[]): void {
    if (results.length > 0) this.waiting--;
    for (; this.waiting < batchesAhead && this.queue.length > 0; this.waiting++)
      this.worker.postMessage(this.nextBatch());

    try {
      results.forEach(this.save);
      this.wake?.();
    } catch (error) {
      this.fail(error);
    }
  }

  private nextBatch(): ExtractJob[] {
    const batch: ExtractJob[] = [];

    for (let size = 0; size < textPerBatch && this.queue.length > 0; ) {
      const job = this.queue.pop() as ExtractJob;
      batch.push(job);
      size += job.text.length;
    }
    return batch;
  }

  private fail(error: unknown): void {
    this.fault = error;
    this.queue.length = 0;
    this.wake?.();
  }
}
