import { parentPort, workerData } from "node:worker_threads";
import { type LanguageId, loadLanguage } from "../languages/table.ts";
import { type Extracted, type ExtractJob, extractFile } from "./extract-file.ts";

parentPort?.on("message", async (batch: ExtractJob[]) => {
  const results: Extracted[] = [];
  for (const job of batch) results.push({ ...(await extractFile(job)), facts: undefined });
  parentPort?.postMessage(results);
});

async function serve(): Promise<void> {
  // An empty result says that the worker is ready.
  await loadLanguage(workerData as LanguageId);
  parentPort?.postMessage([]);
}

void serve();
