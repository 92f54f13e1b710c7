import { toInt64, type Int64 } from '../data/integer';
import { toUint64, type Uint64 } from '../data/stream-id';
import { MAX_BYTES_LENGTH } from '../protocol/bytes';
import type { Bytes } from '../protocol/reply';
import { damaged, PREFIX, unrepresentable } from './codes';
import { decompress } from './lzf';

/** The most that Redis itself lets a string hold. */
const MAX_STRING_LENGTH = 2 ** 29;

/** Reads the format's numbers and strings. Nothing is allocated for a length until its bytes are known to be there. */
export class Input {
  at = 0;

  constructor(
    private readonly data: Buffer,
    /** Of the format, where the data is a whole file or payload. */
    readonly version?: number,
  ) {}

  /** What is left, which stays unread. */
  get rest(): Buffer {
    return this.data.subarray(this.at);
  }

  get remaining(): number {
    return this.data.length - this.at;
  }

  /** Passes over some bytes, and tells where they start. */
  skip(count: number): number {
    if (count > this.remaining) throw damaged('it ends too soon');
    this.at += count;
    return this.at - count;
  }

  byte(): number {
    return this.data[this.skip(1)];
  }

  /** The next byte, left unread; 0 at the end. */
  peek(): number {
    return this.data[this.at] ?? 0;
  }

  /** A view, not a copy. */
  raw(count: number): Buffer {
    return this.data.subarray(this.skip(count), this.at);
  }

  rawText(count: number): Bytes {
    const start = this.skip(count);
    if (count > MAX_BYTES_LENGTH) throw unrepresentable(`an element of ${count} bytes`);
    return this.data.toString('latin1', start, this.at);
  }

  /** Little-endian, of up to eight bytes. */
  signed(size: number): Int64 {
    const start = this.skip(size);
    return size === 8 ? (toInt64(this.data.readBigInt64LE(start)) as Int64) : this.data.readIntLE(start, size);
  }

  /** Little-endian, of up to six bytes. */
  unsigned(size: number): number {
    return this.data.readUIntLE(this.skip(size), size);
  }

  bigEndian32(): number {
    return this.data.readUInt32BE(this.skip(4));
  }

  bigEndian64(): Uint64 {
    return toUint64(this.data.readBigUInt64BE(this.skip(8)));
  }

  double(): number {
    return this.data.readDoubleLE(this.skip(8));
  }

  /** A number in the variable-length form. */
  number(): Uint64 {
    const first = this.byte();
    if (first < 0x40) return first;
    if (first < 0x80) return ((first & 0x3f) << 8) | this.byte();
    if (first === PREFIX.length32) return this.bigEndian32();
    if (first === PREFIX.length64) return this.bigEndian64();
    throw damaged('a length is malformed');
  }

  /** A number in the variable-length form that stands for a signed one. */
  signedNumber(): Int64 {
    const value = this.number();
    return typeof value === 'number' ? value : (toInt64(BigInt.asIntN(64, value)) as Int64);
  }

  length(): number {
    return Number(this.number());
  }

  skipNumbers(count: number): void {
    for (let i = 0; i < count; i++) this.number();
  }

  /** Reads a count, then calls `read` that often. Each call must consume something. */
  repeat(read: () => void): void {
    for (let left = this.length(); left > 0; left--) read();
  }

  string(): Bytes {
    if (this.peek() < PREFIX.int8) return this.rawText(this.length());
    const blob = this.blob();
    return new Input(blob).rawText(blob.length);
  }

  /** A string's bytes, which may be a view of the input. */
  blob(): Buffer {
    if (this.peek() < PREFIX.int8) return this.raw(this.length());
    const prefix = this.byte();
    if (prefix <= PREFIX.int32) return Buffer.from(`${this.signed(1 << (prefix - PREFIX.int8))}`);
    if (prefix !== PREFIX.lzf) throw damaged('a string is malformed');
    const compressedLength = this.length();
    const length = this.length();
    const compressed = this.raw(compressedLength);
    if (length > MAX_STRING_LENGTH) throw unrepresentable(`a compressed string of ${length} bytes`);
    return decompress(compressed, length);
  }
}
