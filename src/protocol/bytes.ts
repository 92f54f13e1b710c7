import type { Bytes } from './reply';

// The global is a getter.
const NodeBuffer = Buffer;
const { byteLength } = Buffer;

/** The longest string that V8 can hold, which is 24 bytes short of Redis's 512 MB. */
export const MAX_BYTES_LENGTH = 2 ** 29 - 24;

/** From this length V8 makes a slice a view, which keeps the whole of the original alive. */
const VIEW_LENGTH = 13;
/** A piece may keep this much alive, as copying it would save little. */
const SMALL_LENGTH = 256;
const MAX_DETACHED_LENGTH = 2 ** 16;

const copyOf = (text: string): string => (text.length < VIEW_LENGTH ? text : [text[0], text.slice(1)].join(''));

/** For a string of unknown origin that may be kept: if it is short, a copy that keeps no larger one alive. */
export const detached = (text: string): string => (text.length > MAX_DETACHED_LENGTH ? text : copyOf(text));

/** A slice that may be kept. It is copied where it would keep much more than itself alive. */
export function cut(text: string, start: number, end: number): string {
  const piece = text.slice(start, end);
  return text.length > SMALL_LENGTH && text.length > 2 * piece.length ? copyOf(piece) : piece;
}

const NOT_ASCII = /[\x80-\uffff]/;

/** Up to this length a pattern answers sooner than a call into Node. */
const MAX_MATCHED_LENGTH = 64;

const isAscii = (text: string): boolean =>
  text.length > MAX_MATCHED_LENGTH ? byteLength(text) === text.length : !NOT_ASCII.test(text);

/** The UTF-8 bytes of a text. */
export function fromText(text: string): Bytes {
  if (isAscii(text)) return text.length < VIEW_LENGTH ? text : detached(text);
  return NodeBuffer.from(text).toString('latin1');
}

/** Reads bytes as UTF-8. */
export function toText(bytes: Bytes): string {
  return isAscii(bytes) ? bytes : NodeBuffer.from(bytes, 'latin1').toString();
}

export function fromBuffer(buffer: Uint8Array): Bytes {
  return NodeBuffer.from(buffer.buffer, buffer.byteOffset, buffer.length).toString('latin1');
}

export function toBuffer(bytes: Bytes): Buffer {
  return NodeBuffer.from(bytes, 'latin1');
}

/** For a status or an error, which a line break would end early. */
export const oneLine = (text: Bytes): Bytes => text.replace(/[\r\n]/g, ' ');
