// A long document is mostly a list of flat objects. A regular expression checks those several times as fast as a loop.
// It takes only the commonest spellings, and its counts bound the stack that it needs.
import type { Bytes } from '../../protocol/reply';

const MAX_MEMBERS = 10;

const STRING = String.raw`"[^"\\\0-\x1f]*"`;
const INTEGER = String.raw`0|-?[1-9]\d{0,17}`;
const FLOAT = String.raw`-?(?:0(?!\.00000)|[1-9]\d{0,6})\.(?:\d{0,6}[1-9]|0)`;
const SCALAR = `(?:${STRING}|${FLOAT}|${INTEGER}|true|false|null)`;
const VALUE = String.raw`(?:${SCALAR}|\[(?:${SCALAR}(?:,(?!])|(?=]))){0,64}])`;

/** The members from this place on. Each name is captured, so that a later one can be required to differ. */
function members(place: number): string {
  const differs = Array.from({ length: place }, (_, earlier) => `(?!\\${earlier + 1})`).join('');
  return `${differs}(${STRING}):${VALUE}${place + 1 < MAX_MEMBERS ? `(?:,${members(place + 1)})?` : ''}`;
}

let records: RegExp | undefined;

/** Passes over any such objects that are as they would be printed, each with the comma after it. */
export function skipRecords(text: Bytes, at: number): number {
  records ??= new RegExp(`(?:\\{${members(0)}},){0,64}`, 'y');
  records.lastIndex = at;
  records.test(text);
  return records.lastIndex;
}
