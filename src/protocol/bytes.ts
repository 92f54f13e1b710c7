import type { Bytes } from './reply';

const NodeBuffer = Buffer;
const { byteLength } = Buffer;

/** The longest string that V8 can hold, which is 24 bytes short of Redis's 512 MB. */
export const MAX_BYTES_LENGTH = 2 ** 29 - 24;

const isAscii = (text: string): boolean => byteLength(text) === text.length;

/** The UTF-8 bytes of a text. */
export function fromText(text: string): Bytes {
  return isAscii(text) ? text : NodeBuffer.from(text).toString('latin1');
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
