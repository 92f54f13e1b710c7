import type { ByteBuffer } from '../../data/byte-buffer';
import { HEADER_LENGTH } from './dense';
import { corrupted, lengthAt, MAX_RUN_VALUE, MAX_VALUE_RUN, readRuns, runOf, sizeAt, valueAt, writeRuns } from './runs';
import type { Run } from './runs';

// GET shows a sketch's bytes, so an edit must leave the runs that a real server leaves, which are not always the fewest.

/** After an edit, a real server is seen to join like runs among this many, starting with the one before the edit. */
const TIDIED_RUNS = 6;

const sizeOf = (runs: readonly Run[]): number => runs.reduce((sum, { size }) => sum + size, 0);

/** What a run becomes when one of its registers takes another value. */
function split({ value, length }: Run, index: number, newValue: number): Run[] {
  return [runOf(value, index), runOf(newValue, 1), runOf(value, length - index - 1)].filter((run) => run.length > 0);
}

function tidy(runs: readonly Run[]): Run[] {
  const tidied = [runs[0]];
  for (let i = 1; i < runs.length; i++) {
    const last = tidied[tidied.length - 1];
    const { value, length } = runs[i];
    if (i < TIDIED_RUNS && value > 0 && value === last.value && last.length + length <= MAX_VALUE_RUN) {
      tidied[tidied.length - 1] = runOf(value, last.length + length);
    } else tidied.push(runs[i]);
  }
  return tidied;
}

function replaceRuns(sketch: ByteBuffer, from: number, oldRuns: readonly Run[], newRuns: readonly Run[]): void {
  const { length } = sketch;
  const oldEnd = from + sizeOf(oldRuns);
  const newEnd = from + sizeOf(newRuns);
  const newLength = length + newEnd - oldEnd;
  sketch.grow(Math.max(newLength, newEnd));
  sketch.bytes.copyWithin(newEnd, oldEnd, length);
  writeRuns(sketch.bytes, from, newRuns);
  sketch.resize(newLength);
}

/** Raises a register to `rank`, and tells whether it was lower; undefined if that takes the dense form. */
export function raiseSparse(sketch: ByteBuffer, register: number, rank: number, maxBytes: number): boolean | undefined {
  if (rank > MAX_RUN_VALUE) return undefined;
  const { bytes, length: end } = sketch;
  let at = HEADER_LENGTH;
  let from = at;
  let index = register;
  for (let length; at < end && index >= (length = lengthAt(bytes, at)); at += sizeAt(bytes, at)) {
    index -= length;
    from = at;
  }
  if (at >= end) throw corrupted();
  if (valueAt(bytes, at) >= rank) return false;

  const nearby = readRuns(bytes, from, end, TIDIED_RUNS);
  const place = from === at ? 0 : 1;
  const edited = nearby.toSpliced(place, 1, ...split(nearby[place], index, rank));
  // The limit applies before any runs are joined.
  const growth = sizeOf(edited) - sizeOf(nearby);
  if (growth > 0 && end + growth > maxBytes) return undefined;
  replaceRuns(sketch, from, nearby, tidy(edited));
  return true;
}
