import { damaged } from './codes';

// LZF, Marc Lehmann's format (see NOTICE). A byte below 32 announces that many literal bytes, and one more. Any other
// starts a copy of earlier output: three bits of length, which a further byte extends, and thirteen of distance.

const MAX_LITERALS = 32;
const MIN_COPY = 3;
const MAX_SHORT_COPY = 8;
const MAX_COPY = 264;
const MAX_DISTANCE = 8192;
const MAX_EXPANSION = MAX_COPY / 3;

export function decompress(input: Buffer, length: number): Buffer {
  const bad = (): Error => damaged('a compressed string is malformed');
  if (length > input.length * MAX_EXPANSION) throw bad();
  const output = Buffer.allocUnsafe(length);
  let written = 0;
  for (let at = 0; at < input.length;) {
    const control = input[at++];
    if (control < MAX_LITERALS) {
      const end = at + control + 1;
      if (end > input.length || written + control >= length) throw bad();
      while (at < end) output[written++] = input[at++];
    } else {
      const end = written + 2 + (control >> 5) + (control >> 5 === 7 ? input[at++] : 0);
      let from = written - 1 - (((control & 31) << 8) | input[at++]);
      if (at > input.length || from < 0 || end > length) throw bad();
      while (written < end) output[written++] = output[from++];
    }
  }
  if (written !== length) throw bad();
  return output;
}

// DUMP shows which copies were chosen, so the rest of this file chooses those seen in a real server's payloads.

/** A string is stored plain unless this many bytes are saved, which depends on how many literals end it. */
function leastSaving(literals: number): number {
  if (literals < 2) return literals === 0 ? 8 : 6;
  return literals % MAX_LITERALS === 1 ? 4 : 5;
}

/** A copy leaves the last two bytes alone, unless that would cut it below one of these lengths. */
const UNCUT_LENGTHS = [19, MIN_COPY];

/** For each hash of three bytes, where they were last seen, counting through all inputs so that it is never cleared. */
let lastSeen: Float64Array | undefined;
let bytesSeen = 0;

/** Notes the three bytes at a place, and gives the last place with the same hash, which is LibLZF's. */
function recall(input: Buffer, at: number, base: number): number {
  const hash = (input[at] * 256 + input[at + 1] - 5 * (input[at + 1] * 256 + input[at + 2])) & 0xffff;
  const earlier = (lastSeen ??= new Float64Array(0x10000))[hash] - base;
  lastSeen[hash] = base + at;
  return earlier;
}

/** How many bytes at a place can be copied from an earlier one. Nothing is copied from the very first byte. */
function copyLength(input: Buffer, from: number, at: number): number {
  if (from <= 0 || at - from > MAX_DISTANCE) return 0;
  const left = input.length - at;
  const most = left > MAX_COPY + 2 ? MAX_COPY : Math.max(left - 2, UNCUT_LENGTHS.find((uncut) => uncut <= left) ?? 0);
  let length = 0;
  while (length < most && input[from + length] === input[at + length]) length++;
  return length;
}

/** Undefined when it would not be worth it. */
export function compress(input: Buffer): Buffer | undefined {
  const output = Buffer.allocUnsafe(input.length + Math.ceil(input.length / MAX_LITERALS) + 1);
  const base = bytesSeen;
  bytesSeen += input.length;
  let written = 0;
  let covered = 0;

  const writeLiterals = (end: number): void => {
    while (covered < end) {
      const count = Math.min(end - covered, MAX_LITERALS);
      output[written++] = count - 1;
      for (let i = 0; i < count; i++) output[written++] = input[covered++];
    }
  };
  const writeCopy = (distance: number, length: number): void => {
    output[written++] = (Math.min(length - 2, 7) << 5) | ((distance - 1) >> 8);
    if (length > MAX_SHORT_COPY) output[written++] = length - MAX_SHORT_COPY - 1;
    output[written++] = distance - 1;
    covered += length;
  };

  for (let at = 0; at + MIN_COPY <= input.length; at++) {
    const from = recall(input, at, base);
    const length = at < covered ? 0 : copyLength(input, from, at);
    if (length < MIN_COPY) continue;
    writeLiterals(at);
    writeCopy(at - from, length);
    // Of the places within a copy, only the last two are ever copied from.
    at = covered - 3;
  }
  const needed = leastSaving(input.length - covered);
  writeLiterals(input.length);
  return input.length - written >= needed ? output.subarray(0, written) : undefined;
}
