import { isUtf8 } from 'node:buffer';
import { fromBuffer, fromText, toBuffer, toText } from '../../protocol/bytes';
import type { Bytes } from '../../protocol/reply';

/** What is wrong with a value in a seed. The seeding adds the key's name. */
export class BadShape extends Error {}

/** A name must be a string, so its bytes past 127 are spelled `\udc80` to `\udcff` where they are not UTF-8. */
const ESCAPE_BASE = 0xdc00;
const ESCAPED_BYTE = /([\udc80-\udcff])/u;

export function nameToPlain(bytes: Bytes): string {
  if (isUtf8(toBuffer(bytes))) return toText(bytes);
  return bytes.replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(ESCAPE_BASE + byte.charCodeAt(0)));
}

export function nameToBytes(name: string): Bytes {
  return name
    .split(ESCAPED_BYTE)
    .map((part, index) => (index % 2 === 0 ? fromText(part) : String.fromCharCode(part.charCodeAt(0) - ESCAPE_BASE)))
    .join('');
}

export function scalarToPlain(bytes: Bytes): string | Buffer {
  const buffer = toBuffer(bytes);
  return isUtf8(buffer) ? buffer.toString() : buffer;
}

export const kindOf = (value: unknown): string => Object.prototype.toString.call(value).slice('[object '.length, -1);

export const isScalar = (value: unknown): boolean =>
  typeof value !== 'object' || value === null || ArrayBuffer.isView(value);

export function scalarToBytes(value: unknown): Bytes {
  if (typeof value === 'string') return fromText(value);
  if (kindOf(value) === 'Uint8Array') return fromBuffer(value as Uint8Array);
  if (typeof value === 'bigint' || typeof value === 'boolean' || Number.isFinite(value)) return `${value}`;
  throw new BadShape(
    `expected a string, a number or a Buffer, not ${typeof value === 'number' ? value : kindOf(value)}`,
  );
}

/** A plain object's properties, of which only the given ones are allowed if any are given. */
export function asRecord(value: unknown, ...allowed: string[]): Record<string, unknown> {
  if (kindOf(value) !== 'Object') throw new BadShape(`expected a plain object, not ${kindOf(value)}`);
  const stray = allowed.length > 0 ? Object.keys(value as object).find((name) => !allowed.includes(name)) : undefined;
  if (stray !== undefined) throw new BadShape(`${JSON.stringify(stray)} is none of ${allowed.join(', ')}`);
  return value as Record<string, unknown>;
}
