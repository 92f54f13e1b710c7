import { ReplyError, type Bytes } from '../../protocol/reply';
import { HEADER_LENGTH } from './dense';
import { REGISTER_COUNT } from './hash';

// The sparse form: after the header, runs of registers that have one value. Each field holds its number less one.
//   00llllll            up to 64 zeros
//   01llllll llllllll   up to 16,384 zeros
//   1vvvvvll            up to 4 registers of a value up to 32

export const MAX_RUN_VALUE = 32;
export const MAX_VALUE_RUN = 4;
const MAX_SHORT_ZEROS = 64;

export interface Run {
  readonly value: number;
  readonly length: number;
  /** In bytes. A string that a user wrote may spend two where one would do. */
  readonly size: number;
}

export const corrupted = (): ReplyError => new ReplyError('INVALIDOBJ Corrupted HLL object detected');

export const sizeAt = (bytes: Uint8Array, at: number): number => (bytes[at] >> 6 === 1 ? 2 : 1);

export const valueAt = (bytes: Uint8Array, at: number): number => (bytes[at] < 0x80 ? 0 : (bytes[at] >> 2) - 31);

export function lengthAt(bytes: Uint8Array, at: number): number {
  const code = bytes[at];
  return 1 + (code >= 0x80 ? code & 3 : code < 0x40 ? code : ((code & 0x3f) << 8) | bytes[at + 1]);
}

/** Up to `count` runs from an offset on. */
export function readRuns(bytes: Uint8Array, from: number, end: number, count = Infinity): Run[] {
  const runs: Run[] = [];
  for (let at = from; at < end && runs.length < count; at += sizeAt(bytes, at)) {
    runs.push({ value: valueAt(bytes, at), length: lengthAt(bytes, at), size: sizeAt(bytes, at) });
  }
  return runs;
}

export const runOf = (value: number, length: number): Run => ({
  value,
  length,
  size: length > MAX_SHORT_ZEROS ? 2 : 1,
});

export function writeRuns(bytes: Uint8Array, from: number, runs: readonly Run[]): void {
  let at = from;
  for (const { value, length, size } of runs) {
    if (size === 2) bytes[at++] = 0x40 | ((length - 1) >> 8);
    bytes[at++] = (value > 0 ? (value + 31) << 2 : 0) | (length - 1);
  }
}

/** Visits each run, and throws unless together they cover the registers exactly. */
export function forEachRun(bytes: Uint8Array, visit: (value: number, first: number, length: number) => void): void {
  let covered = 0;
  for (let at = HEADER_LENGTH; at < bytes.length; at += sizeAt(bytes, at)) {
    const length = lengthAt(bytes, at);
    if (covered + length > REGISTER_COUNT) throw corrupted();
    visit(valueAt(bytes, at), covered, length);
    covered += length;
  }
  if (covered < REGISTER_COUNT) throw corrupted();
}

/** The runs as PFDEBUG DECODE prints them. */
export function describeRuns(bytes: Uint8Array): Bytes {
  return readRuns(bytes, HEADER_LENGTH, bytes.length)
    .map(({ value, length, size }) => (value > 0 ? `v:${value},${length}` : `${size === 2 ? 'Z' : 'z'}:${length}`))
    .join(' ');
}
