import { exitCodes, InterruptedError } from "../host/errors.ts";

const tidyMs = 5_000;

/** Aborts on Ctrl+C or a polite kill. A second one, or a slow tidy-up, exits at once and leaves it to the reaper. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  const exit = (): never => process.exit(exitCodes.interrupted);

  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () => {
      if (controller.signal.aborted) exit();
      setTimeout(exit, tidyMs).unref();
      controller.abort(new InterruptedError());
    });
  }
  return controller.signal;
}
