import { doubleMetaphone } from 'double-metaphone';
import { toText } from '../../../protocol/bytes';
import type { Bytes } from '../../../protocol/reply';

const CODE_LENGTH = 4;

/** How a word sounds, by Lawrence Philips's Double Metaphone. It is empty for one without letters. */
export const soundOf = (word: Bytes): Bytes =>
  doubleMetaphone(toText(word).replace(/[^\0-\x7f]/g, '__'))[0].slice(0, CODE_LENGTH);
