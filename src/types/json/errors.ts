import { toText } from '../../protocol/bytes';
import type { Bytes } from '../../protocol/reply';

/** How RedisJSON quotes a user's text in an error: one byte for each character, so `é` is not UTF-8 there. */
export const inError = (text: Bytes): Bytes =>
  Array.from(toText(text), (character) => String.fromCharCode((character.codePointAt(0) as number) & 0xff))
    .join('')
    .replace(/[\0\r\n]/g, ' ');
