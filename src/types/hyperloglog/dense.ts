import { REGISTER_COUNT } from './hash';

// The dense form: after the header, six bits a register, lowest bit first, so that three bytes hold four registers.

export const HEADER_LENGTH = 16;
export const DENSE_LENGTH = HEADER_LENGTH + (REGISTER_COUNT * 6) / 8;

const groupAt = (bytes: Uint8Array, at: number): number => bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16);

function setGroup(bytes: Uint8Array, at: number, group: number): void {
  bytes[at] = group;
  bytes[at + 1] = group >> 8;
  bytes[at + 2] = group >> 16;
}

/** Raises a register to `rank`, and tells whether it was lower. */
export function raiseDense(bytes: Uint8Array, register: number, rank: number): boolean {
  const at = HEADER_LENGTH + 3 * (register >> 2);
  const shift = 6 * (register & 3);
  const group = groupAt(bytes, at);
  const rise = rank - ((group >> shift) & 63);
  if (rise > 0) setGroup(bytes, at, group + (rise << shift));
  return rise > 0;
}

/** Raises `registers`, which are a byte each, to the values in `bytes`. */
export function mergeDense(bytes: Uint8Array, registers: Uint8Array): void {
  for (let at = HEADER_LENGTH, register = 0; at < DENSE_LENGTH; at += 3) {
    for (let group = groupAt(bytes, at), end = register + 4; register < end; register++, group >>= 6) {
      // The greater of the two, without a branch that would be mispredicted half of the time.
      const rise = (group & 63) - registers[register];
      registers[register] += rise & ~(rise >> 31);
    }
  }
}

export function writeDense(bytes: Uint8Array, registers: Uint8Array): void {
  for (let at = HEADER_LENGTH, i = 0; at < DENSE_LENGTH; at += 3, i += 4) {
    setGroup(bytes, at, registers[i] | (registers[i + 1] << 6) | (registers[i + 2] << 12) | (registers[i + 3] << 18));
  }
}
