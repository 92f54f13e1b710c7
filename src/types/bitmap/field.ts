import type { StringValue } from '../../data/byte-buffer';
import { byteIndexOf } from './bits';
import { byteAt } from './string';

const { asIntN, asUintN } = BigInt;

/** An integer of 1 to 64 bits at any bit offset, highest bit first. */
export interface BitField {
  readonly offset: number;
  readonly width: number;
  readonly isSigned: boolean;
}

export type Overflow = 'wrap' | 'sat' | 'fail';

/** How many bytes a string needs to hold a field. */
export const fieldEnd = ({ offset, width }: BitField): number => byteIndexOf(offset + width - 1) + 1;

const bitsAfter = (field: BitField): bigint => BigInt(8 * fieldEnd(field) - field.offset - field.width);

const wrap = ({ width, isSigned }: BitField, value: bigint): bigint => (isSigned ? asIntN : asUintN)(width, value);

/** Bits past the end of the string are zeros. */
export function readField(value: StringValue, field: BitField): bigint {
  let bits = 0n;
  for (let at = byteIndexOf(field.offset), end = fieldEnd(field); at < end; at++) {
    bits = (bits << 8n) | BigInt(byteAt(value, at));
  }
  return wrap(field, bits >> bitsAfter(field));
}

/** Replaces a field's value `from` by `to`, flipping the bits in which they differ. */
export function changeField(bytes: Uint8Array, field: BitField, from: bigint, to: bigint): void {
  let flips = asUintN(field.width, from ^ to) << bitsAfter(field);
  for (let at = fieldEnd(field) - 1; flips !== 0n; at--, flips >>= 8n) bytes[at] ^= Number(flips & 0xffn);
}

/** What a field holds when given a value that may not fit; undefined if that fails. */
export function fitField(field: BitField, value: bigint, overflow: Overflow): bigint | undefined {
  const wrapped = wrap(field, value);
  if (wrapped === value || overflow === 'wrap') return wrapped;
  if (overflow === 'fail') return undefined;
  const bound = 1n << BigInt(field.isSigned ? field.width - 1 : field.width);
  return value > 0n ? bound - 1n : field.isSigned ? -bound : 0n;
}
