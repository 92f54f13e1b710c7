import { ReplyError, type Bytes } from '../../protocol/reply';
import type { ByteBuffer } from '../byte-buffer';
import { HEADER_LENGTH } from './dense';
import { REGISTER_COUNT } from './hash';

// The sparse form: after the header, runs of equal registers, each with its length less one.
//   00llllll            up to 64 zeros
//   01llllll llllllll   up to 16384 zeros
//   1vvvvvll            up to 4 registers of the value v + 1

const LONG_ZEROS = 0x40;
const VALUES = 0x80;
const MAX_SHORT_ZEROS = 64;
const MAX_VALUE_RUN = 4;
const MAX_VALUE = 32;
/** How far Redis looks for runs to join after a change. The bytes depend on it. */
const JOIN_STEPS = 5;

const corruptionError = (): ReplyError => new ReplyError('INVALIDOBJ Corrupted HLL object detected');

const sizeOf = (code: number): number => (code >> 6 === 1 ? 2 : 1);
const valueOf = (code: number): number => (code < VALUES ? 0 : ((code >> 2) & 31) + 1);

function lengthAt(bytes: Uint8Array, at: number): number {
  const code = bytes[at];
  if (code >= VALUES) return (code & 3) + 1;
  return code < LONG_ZEROS ? code + 1 : (((code & 63) << 8) | bytes[at + 1]) + 1;
}

export function encodeRun(value: number, length: number): number[] {
  if (length === 0) return [];
  if (value > 0) return [VALUES | ((value - 1) << 2) | (length - 1)];
  return length > MAX_SHORT_ZEROS ? [LONG_ZEROS | ((length - 1) >> 8), (length - 1) & 0xff] : [length - 1];
}

function replaceBytes(sketch: ByteBuffer, at: number, size: number, replacement: number[]): void {
  const { length } = sketch;
  const newLength = length + replacement.length - size;
  sketch.grow(newLength);
  if (newLength !== length) sketch.bytes.copyWithin(at + replacement.length, at + size, length);
  for (let i = 0; i < replacement.length; i++) sketch.bytes[at + i] = replacement[i];
  sketch.resize(newLength);
}

function joinRuns(sketch: ByteBuffer, from: number): void {
  const { bytes } = sketch;
  for (let at = from, step = 0; step < JOIN_STEPS && at + 1 < sketch.length; step++) {
    const value = valueOf(bytes[at]);
    const length = value > 0 && value === valueOf(bytes[at + 1]) ? lengthAt(bytes, at) + lengthAt(bytes, at + 1) : 0;
    if (length > 0 && length <= MAX_VALUE_RUN) replaceBytes(sketch, at, 2, encodeRun(value, length));
    else at += sizeOf(bytes[at]);
  }
}

/** Raises a register to `rank`, and tells whether it was lower; undefined if that takes the dense form. */
export function raiseSparse(sketch: ByteBuffer, register: number, rank: number, maxBytes: number): boolean | undefined {
  if (rank > MAX_VALUE) return undefined;
  const { bytes, length } = sketch;
  let previous = HEADER_LENGTH;
  let at = HEADER_LENGTH;
  let first = 0;
  let end = 0;
  for (; at < length; previous = at, at += sizeOf(bytes[at]), first = end) {
    end += lengthAt(bytes, at);
    if (register < end) break;
  }
  if (at >= length) throw corruptionError();

  const value = valueOf(bytes[at]);
  if (value >= rank) return false;
  const size = sizeOf(bytes[at]);
  const runs = [...encodeRun(value, register - first), ...encodeRun(rank, 1), ...encodeRun(value, end - register - 1)];
  if (runs.length > size && length + runs.length - size > maxBytes) return undefined;
  replaceBytes(sketch, at, size, runs);
  joinRuns(sketch, previous);
  return true;
}

/** Visits each run, and throws unless together they cover the registers exactly. */
export function forEachRun(bytes: Uint8Array, visit: (value: number, first: number, length: number) => void): void {
  let first = 0;
  for (let at = HEADER_LENGTH; at < bytes.length; at += sizeOf(bytes[at])) {
    const length = lengthAt(bytes, at);
    if (first + length > REGISTER_COUNT) throw corruptionError();
    visit(valueOf(bytes[at]), first, length);
    first += length;
  }
  if (first !== REGISTER_COUNT) throw corruptionError();
}

/** The runs as PFDEBUG DECODE prints them. */
export function describeRuns(bytes: Uint8Array): Bytes {
  const runs: string[] = [];
  for (let at = HEADER_LENGTH; at < bytes.length; at += sizeOf(bytes[at])) {
    const code = bytes[at];
    runs.push(`${code >= VALUES ? `v:${valueOf(code)},` : code >= LONG_ZEROS ? 'Z:' : 'z:'}${lengthAt(bytes, at)}`);
  }
  return runs.join(' ');
}
