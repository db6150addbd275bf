/** Keeps the start and the end of a stream of any length, in bounded memory. */
export class HeadAndTail {
  private readonly half: number;
  private head = Buffer.alloc(0);
  private tail = Buffer.alloc(0);
  private total = 0;

  constructor(keepBytes: number) {
    this.half = Math.ceil(keepBytes / 2);
  }

  add(chunk: Buffer): void {
    this.total += chunk.length;

    const room = this.half - this.head.length;
    if (room > 0) this.head = Buffer.concat([this.head, chunk.subarray(0, room)]);
    this.tail = Buffer.concat([this.tail, chunk.subarray(room).subarray(-this.half)]).subarray(-this.half);
  }

  bytes(): Buffer {
    const cut = this.total - this.head.length - this.tail.length;
    const gap = cut > 0 ? `\n[… ${cut} bytes cut …]\n` : "";
    return Buffer.concat([this.head, Buffer.from(gap), this.tail]);
  }
}

export function headAndTail(text: string, keepBytes: number): string {
  const kept = new HeadAndTail(keepBytes);
  kept.add(Buffer.from(text));
  return String(kept.bytes());
}
