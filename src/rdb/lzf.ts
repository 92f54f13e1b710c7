import { damaged } from './codes';

// LZF is a series of runs. A control byte below 32 is followed by that many literal bytes plus one. Any other holds
// three bits of length (7: add the next byte) and the top of a 13-bit distance back into the output.
const MAX_LITERALS = 32;
const MAX_DISTANCE = 8192;
const MAX_MATCH = 264;
const MAX_EXPANSION = MAX_MATCH / 3;

/** Redis keeps a compressed string only if it is this much shorter, when it ends in no, one or more literals. */
const LEAST_SAVING = [8, 6, 5];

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

/** Where each hash of three bytes was last seen. It is all zeros between uses. */
const lastSeen = new Int32Array(1 << 16);

function hashAt(input: Buffer, at: number): number {
  const triple = (input[at] << 16) | (input[at + 1] << 8) | input[at + 2];
  return ((triple >> 8) - triple * 5) & 0xffff;
}

/** The length of the match between two places, or 0 if it is too short or too far to use. */
function matchLength(input: Buffer, earlier: number, at: number): number {
  if (earlier === 0 || at - earlier > MAX_DISTANCE) return 0;
  const room = input.length - at - 2;
  // These odd bounds near the end are those seen in Redis's output.
  const longest = room > 16 ? Math.max(Math.min(room, MAX_MATCH), 19) : Math.max(room, 3);
  let length = 0;
  while (length < longest && input[earlier + length] === input[at + length]) length++;
  return length < 3 ? 0 : length;
}

/** Undefined when it would not be worth it. */
export function compress(input: Buffer): Buffer | undefined {
  const output = Buffer.allocUnsafe(input.length + Math.ceil(input.length / MAX_LITERALS));
  let written = 0;
  let literalsFrom = 0;
  const writeLiterals = (end: number): void => {
    while (literalsFrom < end) {
      const count = Math.min(end - literalsFrom, MAX_LITERALS);
      output[written++] = count - 1;
      for (let i = 0; i < count; i++) output[written++] = input[literalsFrom++];
    }
  };

  for (let at = 0; at < input.length - 2;) {
    const hash = hashAt(input, at);
    const earlier = lastSeen[hash];
    lastSeen[hash] = at;
    const length = matchLength(input, earlier, at);
    if (length === 0) {
      at++;
      continue;
    }
    writeLiterals(at);
    const distance = at - earlier - 1;
    output[written++] = (Math.min(length - 2, 7) << 5) | (distance >> 8);
    if (length >= 9) output[written++] = length - 9;
    output[written++] = distance;
    literalsFrom = at += length;
    lastSeen[hashAt(input, at - 2)] = at - 2;
    lastSeen[hashAt(input, at - 1)] = at - 1;
  }
  const leastSaving = LEAST_SAVING[Math.min(input.length - literalsFrom, 2)];
  writeLiterals(input.length);

  if (input.length > lastSeen.length / 16) lastSeen.fill(0);
  else for (let at = 0; at < input.length; at++) lastSeen[hashAt(input, at)] = 0;
  return written <= input.length - leastSaving ? output.subarray(0, written) : undefined;
}
