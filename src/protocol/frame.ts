/** A message on the wire: the header's length in four bytes, the header as JSON, then raw bytes. */
export interface Frame {
  header: unknown;
  body: Buffer;
}

export function encodeFrame(header: object, body: Uint8Array = new Uint8Array()): Buffer {
  const json = Buffer.from(JSON.stringify(header));
  const length = Buffer.alloc(4);
  length.writeUInt32BE(json.length);
  return Buffer.concat([length, json, body]);
}

/** Throws when the bytes are not a frame. */
export function decodeFrame(bytes: Uint8Array): Frame {
  const frame = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const end = 4 + frame.readUInt32BE();
  if (end > frame.length) throw new RangeError("The frame is shorter than its header.");

  return { header: JSON.parse(frame.toString("utf8", 4, end)), body: frame.subarray(end) };
}
