import type { Omitted } from "./schemas.ts";

/** Cuts an answer's lists to size, and keeps count of what was cut. */
export class Budget {
  readonly omitted: Omitted = {};

  constructor(private readonly limit: number) {}

  take<T>(name: string, items: readonly T[], most: number = this.limit): T[] {
    if (items.length > most) this.omitted[name] = items.length - most;
    return items.slice(0, most);
  }
}
