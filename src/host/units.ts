const sizeUnits: Record<string, number> = { "": 1, k: 2 ** 10, m: 2 ** 20, g: 2 ** 30, t: 2 ** 40 };
const timeUnits: Record<string, number> = { "": 1, s: 1, m: 60, h: 3600 };

/** Bytes in a size such as `512MB`, `2 GiB` or `4g`. Units are powers of 1024, as in Docker. */
export function parseSize(text: string): number | undefined {
  const [, amount, unit = ""] =
    /^(\d+(?:\.\d+)?) *([kmgt]?)(?:i?b|i)?$/.exec(text.trim().toLowerCase()) ?? [];
  return Math.round(Number(amount) * (sizeUnits[unit] ?? 0)) || undefined;
}

/** Seconds in a duration such as `90`, `90s`, `10m` or `2h`. */
export function parseDuration(text: string): number | undefined {
  const [, amount, unit = ""] =
    /^(\d+(?:\.\d+)?) *([smh]?)(?:(?<=m)in)?$/.exec(text.trim().toLowerCase()) ?? [];
  return Number(amount) * (timeUnits[unit] ?? 0) || undefined;
}

export function formatSize(bytes: number): string {
  const step = Math.min(4, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return `${Number((bytes / 1024 ** step).toFixed(1))} ${["B", "KB", "MB", "GB", "TB"][step]}`;
}

export function formatDuration(seconds: number): string {
  const whole = Math.round(seconds);
  return whole < 120 ? `${whole} s` : `${Math.round(whole / 60)} min`;
}

/** `1 test`, `2 tests`. */
export function counted(count: number, noun: string): string {
  // `toLocaleString` loads ICU data, which takes longer than a graph query.
  const digits = String(count).replace(/\B(?=(\d{3})+$)/g, ",");
  return `${digits} ${noun}${count === 1 ? "" : "s"}`;
}
