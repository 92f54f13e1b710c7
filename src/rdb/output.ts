import { parseInt64, type Int64 } from '../data/integer';
import { toBuffer } from '../protocol/bytes';
import type { Bytes } from '../protocol/reply';
import { PREFIX } from './codes';
import { compress } from './lzf';

const NodeBuffer = Buffer;

const FIRST_CHUNK_LENGTH = 256;
const MAX_CHUNK_LENGTH = 1 << 20;

/** Up to this length a loop is quicker than a call into Node. */
const SHORT_TEXT_LENGTH = 40;
const MAX_INTEGER_LENGTH = 11;
const MAX_UNCOMPRESSED_LENGTH = 20;

/** Puts text into a buffer that has room for it, and tells where it ends. */
export function putText(target: Buffer, at: number, text: Bytes): number {
  if (text.length > SHORT_TEXT_LENGTH) return at + target.write(text, at, text.length, 'latin1');
  for (let i = 0; i < text.length; i++) target[at++] = text.charCodeAt(i);
  return at;
}

/** Writes the format's numbers and strings. What it is given is copied, so the data may change afterwards. */
export class Output {
  private readonly full: Buffer[] = [];
  private chunk = NodeBuffer.allocUnsafe(FIRST_CHUNK_LENGTH);
  private at = 0;

  constructor(private readonly compresses: boolean) {}

  get chunks(): Buffer[] {
    return [...this.full, this.chunk.subarray(0, this.at)];
  }

  byte(value: number): void {
    this.reserve(1);
    this.chunk[this.at++] = value;
  }

  raw(bytes: Uint8Array): void {
    this.reserve(bytes.length);
    this.chunk.set(bytes, this.at);
    this.at += bytes.length;
  }

  rawText(text: Bytes): void {
    this.reserve(text.length);
    this.at = putText(this.chunk, this.at, text);
  }

  /** Little-endian, of up to eight bytes, which a bigint always takes. */
  signed(value: Int64, size: number): void {
    this.reserve(size);
    const { chunk, at } = this;
    if (typeof value === 'bigint') this.at = chunk.writeBigInt64LE(value, at);
    else if (size < 8) this.at = chunk.writeIntLE(value, at, size);
    else this.at = chunk.writeInt32LE(Math.floor(value / 2 ** 32), chunk.writeInt32LE(value | 0, at));
  }

  bigEndian64(value: Int64): void {
    this.reserve(8);
    this.at = this.chunk.writeBigUInt64BE(BigInt.asUintN(64, BigInt(value)), this.at);
  }

  double(value: number): void {
    this.reserve(8);
    this.at = this.chunk.writeDoubleLE(value, this.at);
  }

  /** In the variable-length form; a negative number as its two's complement. */
  number(value: Int64): void {
    if (typeof value === 'bigint' || value < 0 || value > 0xffff_ffff) {
      this.byte(PREFIX.length64);
      return this.bigEndian64(value);
    }
    this.reserve(5);
    const { chunk } = this;
    if (value < 0x40) chunk[this.at++] = value;
    else if (value < 0x4000) this.at = chunk.writeUInt16BE(0x4000 | value, this.at);
    else this.at = chunk.writeUInt32BE(value, chunk.writeUInt8(PREFIX.length32, this.at));
  }

  string(text: Bytes): void {
    if (text.length <= MAX_INTEGER_LENGTH) {
      const value = parseInt64(text);
      if (typeof value === 'number' && (value | 0) === value) return this.integerString(value);
    } else if (this.compresses) {
      return this.blob(toBuffer(text));
    }
    this.number(text.length);
    this.rawText(text);
  }

  blob(bytes: Buffer): void {
    const compressed = this.compresses && bytes.length > MAX_UNCOMPRESSED_LENGTH ? compress(bytes) : undefined;
    if (compressed) {
      this.byte(PREFIX.lzf);
      this.number(compressed.length);
    }
    this.number(bytes.length);
    this.raw(compressed ?? bytes);
  }

  private integerString(value: number): void {
    const power = (value << 24) >> 24 === value ? 0 : (value << 16) >> 16 === value ? 1 : 2;
    this.byte(PREFIX.int8 + power);
    this.signed(value, 1 << power);
  }

  private reserve(count: number): void {
    const { chunk, at } = this;
    if (at + count <= chunk.length) return;
    this.full.push(chunk.subarray(0, at));
    // A long string gets a chunk of its own size, and what follows it starts small again.
    const usual = chunk.length > MAX_CHUNK_LENGTH ? FIRST_CHUNK_LENGTH : Math.min(2 * chunk.length, MAX_CHUNK_LENGTH);
    this.chunk = NodeBuffer.allocUnsafe(Math.max(count, usual));
    this.at = 0;
  }
}
