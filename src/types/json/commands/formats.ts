// The FORMAT option of JSON.GET and JSON.ARRPOP gives values in RESP3's own types.
import { error } from '../../../kernel/commands/errors';
import { double, map, type Bytes, type Reply, type ReplyError } from '../../../protocol/reply';
import { printJson, type Layout } from '../print';
import { isArray, isContainer, isInteger, isNumber, isString, type Json } from '../value';

export const needsResp3 = (): ReplyError => error('FORMAT argument is not supported on RESP2');

/** `text` is the command's own word for plain JSON. */
export function formatOf(word: Bytes, text: 'STRING' | 'STRINGS'): Format {
  if (word === 'EXPAND' || word === 'EXPAND1') return word;
  if (word !== text) throw error('wrong reply format');
  return 'text';
}

export type Format = 'text' | 'EXPAND' | 'EXPAND1';

export const numberReply = (value: bigint | number): Reply => (isInteger(value) ? value : double(Number(value)));

function expand(value: Json): Reply {
  if (isNumber(value)) return numberReply(value);
  if (!isContainer(value)) return value;
  return isArray(value) ? value.map(expand) : map(value.map((member, name) => [name, expand(member)]).flat());
}

export function formatted(value: Json, format: Format, layout?: Layout): Reply {
  const isText = format === 'text' || (format === 'EXPAND1' && (isContainer(value) || isString(value)));
  return isText ? printJson(value, layout) : expand(value);
}
