export interface SourceEntry {
  /** Relative to the project, with `/`. */
  path: string;
  /** Changes whenever the content does: a blob id, or file times. Empty means "read it to find out". */
  stamp: string;
  /** In bytes. With it, a file past the limit is refused without being read. */
  size?: number;
  /** Why this is not a regular file, such as "symbolic link". It is listed and never read. */
  unreadable?: string;
}

/** Where a graph's files come from. */
export interface Source {
  /** The files whose path is `wanted`. Others may be included. */
  list(wanted: (path: string) => boolean): Promise<SourceEntry[]>;
  /** The content of each entry in the same order, or the fault that kept it from being read. */
  read(entries: SourceEntry[]): Promise<(Uint8Array | Error)[]>;
}
