// A HyperLogLog, here called a sketch, is a string. Its header is "HYLL", a byte for the form, three unused bytes, and
// the latest count in eight bytes, lowest first, whose top bit is set while that count is stale.
import { ByteBuffer, bytesOf, type StringValue } from '../../data/byte-buffer';
import { toInt64, type Int64 } from '../../data/integer';
import type { Bytes } from '../../protocol/reply';
import { byteAt } from '../bitmap/string';
import { DENSE_LENGTH, HEADER_LENGTH, mergeDense, raiseDense, writeDense } from './dense';
import { emptyHistogram, estimate, estimateRegisters } from './estimate';
import { INDEX_BITS, locate, REGISTER_COUNT } from './hash';
import { forEachRun, runOf, writeRuns } from './runs';
import { raiseSparse } from './sparse';

const MAGIC = 'HYLL';
const FORM_AT = 4;
const COUNT_AT = 8;
const STALE_AT = 15;
const STALE = 0x80;
const DENSE = 0;
const SPARSE = 1;

export function createSketch(): ByteBuffer {
  const sketch = ByteBuffer.ofLength(HEADER_LENGTH + 2);
  sketch.write(0, MAGIC);
  sketch.bytes[FORM_AT] = SPARSE;
  writeRuns(sketch.bytes, HEADER_LENGTH, [runOf(0, REGISTER_COUNT)]);
  return sketch;
}

export const isDense = (sketch: StringValue): boolean => byteAt(sketch, FORM_AT) === DENSE;

/** Judges by the header and the length; damaged runs show only when they are read. */
export function isSketch(value: StringValue): boolean {
  for (let i = 0; i < MAGIC.length; i++) if (byteAt(value, i) !== MAGIC.charCodeAt(i)) return false;
  if (isDense(value)) return value.length === DENSE_LENGTH;
  return byteAt(value, FORM_AT) === SPARSE && value.length >= HEADER_LENGTH;
}

export const isCountStale = (sketch: ByteBuffer): boolean => (sketch.bytes[STALE_AT] & STALE) !== 0;

export function markCountStale(sketch: ByteBuffer): void {
  sketch.bytes[STALE_AT] |= STALE;
}

/** Registers unpacked, a byte each. */
export const emptyRegisters = (): Uint8Array => new Uint8Array(REGISTER_COUNT);

/** Raises unpacked registers to those of a sketch. */
export function mergeInto(registers: Uint8Array, sketch: StringValue): void {
  if (isDense(sketch)) return mergeDense(bytesOf(sketch), registers);
  forEachRun(bytesOf(sketch), (value, first, length) => {
    if (value === 0) return;
    for (let i = first; i < first + length; i++) if (registers[i] < value) registers[i] = value;
  });
}

export function registersOf(sketch: ByteBuffer): Uint8Array {
  const registers = emptyRegisters();
  mergeInto(registers, sketch);
  return registers;
}

/** Makes a sketch dense, by default with the registers that it has. */
export function makeDense(sketch: ByteBuffer, registers: Uint8Array = registersOf(sketch)): void {
  sketch.resize(DENSE_LENGTH);
  sketch.bytes[FORM_AT] = DENSE;
  writeDense(sketch.bytes, registers);
}

/** Raises a register to `rank`, and tells whether it was lower. A sparse sketch turns dense past `maxSparseBytes`. */
export function raiseRegister(sketch: ByteBuffer, register: number, rank: number, maxSparseBytes: number): boolean {
  if (sketch.bytes[FORM_AT] === SPARSE) {
    const wasLower = raiseSparse(sketch, register, rank, maxSparseBytes);
    if (wasLower !== undefined) return wasLower;
    makeDense(sketch);
  }
  return raiseDense(sketch.bytes, register, rank);
}

/** Whether the sketch changed. */
export function addElement(sketch: ByteBuffer, element: Bytes, maxSparseBytes: number): boolean {
  const place = locate(element);
  const hasChanged = raiseRegister(sketch, place & (REGISTER_COUNT - 1), place >> INDEX_BITS, maxSparseBytes);
  if (hasChanged) markCountStale(sketch);
  return hasChanged;
}

function estimateSketch(sketch: ByteBuffer): Int64 {
  if (isDense(sketch)) return estimateRegisters(registersOf(sketch));
  const histogram = emptyHistogram();
  forEachRun(sketch.view(), (value, _first, length) => (histogram[value] += length));
  return estimate(histogram);
}

/** The count in the header, which is worked out afresh if it is stale. */
export function countSketch(sketch: ByteBuffer): Int64 {
  if (isCountStale(sketch)) sketch.bytes.writeBigInt64LE(BigInt(estimateSketch(sketch)), COUNT_AT);
  return toInt64(sketch.bytes.readBigInt64LE(COUNT_AT)) as Int64;
}
