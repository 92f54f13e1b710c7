import { MAX_BYTES_LENGTH, toBuffer } from '../protocol/bytes';
import { ReplyError, type Bytes } from '../protocol/reply';
import type { StoredValue } from './value';

const NodeBuffer = Buffer;

/** Replies up to this length are cheaper as strings than as copied buffers. */
const STRING_REPLY_LENGTH = 1 << 16;
const MAX_SPARE_CAPACITY = 1 << 26;

/** A string value that is edited in place: a bitmap, a HyperLogLog, or the target of APPEND or SETRANGE. */
export class ByteBuffer implements StoredValue {
  readonly type = 'string';
  encoding: 'raw' | 'embstr' = 'raw';
  readonly isEmpty = false;

  /** `bytes` has memory of its own, starting at offset 0, and holds only zeros past `length`. */
  constructor(
    public bytes: Buffer,
    public length: number,
  ) {}

  static ofLength(length: number): ByteBuffer {
    return new ByteBuffer(NodeBuffer.alloc(length), length);
  }

  static from(content: Bytes | Uint8Array): ByteBuffer {
    const buffer = ByteBuffer.ofLength(content.length);
    if (typeof content === 'string') buffer.bytes.write(content, 'latin1');
    else buffer.bytes.set(content);
    return buffer;
  }

  /** Pads with zeros up to a length; never shortens. */
  grow(length: number): void {
    if (length <= this.length) return;
    if (length > this.bytes.length) {
      const bytes = NodeBuffer.alloc(length + Math.min(length, MAX_SPARE_CAPACITY));
      this.bytes.copy(bytes, 0, 0, this.length);
      this.bytes = bytes;
    }
    this.length = length;
  }

  resize(length: number): void {
    if (length >= this.length) return this.grow(length);
    this.bytes.fill(0, length, this.length);
    this.length = length;
  }

  write(offset: number, content: Bytes): void {
    this.grow(offset + content.length);
    this.bytes.write(content, offset, 'latin1');
  }

  /** The content, not copied. */
  view(): Buffer {
    return this.bytes.subarray(0, this.length);
  }

  /** A copy of a part, fit to be a reply. */
  slice(start: number, end: number): Bytes | Uint8Array {
    if (end - start <= STRING_REPLY_LENGTH) return this.bytes.toString('latin1', start, end);
    return NodeBuffer.from(this.bytes.subarray(start, end));
  }

  toString(): Bytes {
    if (this.length > MAX_BYTES_LENGTH) throw new ReplyError('ERR redis-double cannot read so long a string as text');
    return this.bytes.toString('latin1', 0, this.length);
  }

  clone(): ByteBuffer {
    const copy = ByteBuffer.from(this.view());
    copy.encoding = this.encoding;
    return copy;
  }

  memoryUsage(): number {
    return this.length;
  }
}

export type StringValue = Bytes | ByteBuffer;

/** The bytes of a string value, for reading only. */
export const bytesOf = (value: StringValue): Buffer => (typeof value === 'string' ? toBuffer(value) : value.view());

/** A string value as a bulk reply, or null for none. */
export function stringReply(value: StringValue | undefined): Bytes | Uint8Array | null {
  return typeof value === 'string' ? value : value === undefined ? null : value.slice(0, value.length);
}
