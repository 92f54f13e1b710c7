import { parseInt64 } from '../../../data/integer';
import type { Client } from '../../../kernel/client';
import { error } from '../../../kernel/commands/errors';
import { ReplyError, type Bytes, type Reply } from '../../../protocol/reply';
import type { JsonPath } from '../path';
import { asCompared, cloneJson, equalJson, isArray, type Json } from '../value';
import { inspect, missingPath, unexpectedType, type JsonHandler } from './access';
import { operandOf } from './arguments';
import { editAll, editing, type Kind } from './editing';
import { formatOf, formatted, needsResp3, type Format } from './formats';

const ARRAY: Kind<Json[]> = { name: 'array', is: isArray, otherwise: 'not an array' };

/** The arguments of a call go on the stack. */
const MAX_SPREAD = 4096;

const { max, min } = Math;

const editArrays = (
  client: Client,
  command: string,
  key: Bytes,
  path: JsonPath,
  change: (items: Json[]) => Reply,
  added?: Json[],
): Reply => editing(client, key, (editor) => editAll(editor, path, { command, kind: ARRAY, added, change }));

/** A negative index counts from the end, and one out of range means the nearest element. */
const nearest = (index: number, { length }: Json[]): number =>
  max(0, index < 0 ? index + length : min(index, length - 1));

function insert(items: Json[], at: number, added: Json[]): number {
  if (Math.abs(at) > items.length) throw error('index out of bounds');
  const start = at < 0 ? at + items.length : at;
  for (let done = 0; done < added.length; done += MAX_SPREAD) {
    items.splice(start + done, 0, ...added.slice(done, done + MAX_SPREAD).map(cloneJson));
  }
  return items.length;
}

export const arrappend: JsonHandler = (client, args) => {
  const [key, path, added] = [args.next(), args.path(), args.values()];
  const change = (items: Json[]): number => insert(items, items.length, added);
  const edit = { command: 'arrappend', kind: ARRAY, shown: path.text, added, change };
  return editing(client, key, (editor) => editAll(editor, path, edit));
};

export const arrinsert: JsonHandler = (client, args) => {
  const [key, path, index, added] = [args.next(), args.path(), args.integer(), args.values()];
  return editArrays(client, 'arrinsert', key, path, (items) => insert(items, index, added), added);
};

export const arrpop: JsonHandler = (client, args) => {
  const key = args.next();
  let format: Format = 'text';
  if (args.left > 1 && args.peek()?.toLowerCase() === 'format') {
    args.next();
    format = formatOf(args.text(), 'STRINGS');
    if (client.protocol === 2) throw needsResp3();
  }
  const path = args.pathOrRoot();
  // A malformed index means the last element.
  const index = Number(parseInt64(args.optionalText() ?? '') ?? -1);
  return editing(client, key, (editor) => {
    if (path.isLegacy && format !== 'text') throw new ReplyError('Legacy paths are supported only with FORMAT STRINGS');
    const change = (items: Json[]): Reply =>
      items.length > 0 ? formatted(items.splice(nearest(index, items), 1)[0], format) : null;
    return editAll(editor, path, { command: 'arrpop', kind: ARRAY, change });
  });
};

export const arrtrim: JsonHandler = (client, args) => {
  const [key, path, start, stop] = [args.next(), args.path(), args.integer(), args.integer()];
  return editArrays(client, 'arrtrim', key, path, (items) => {
    const first = start < 0 ? nearest(start, items) : start;
    items.splice(nearest(stop, items) + 1);
    items.splice(0, first);
    return items.length;
  });
};

export const arrindex: JsonHandler = (client, args) => {
  const [key, path, text] = [args.next(), args.path(), args.text()];
  const [start, stop] = [args.left > 0 ? args.integer() : 0, args.left > 0 ? args.integer() : 0];
  if (args.left > 0) throw args.wrongNumber();
  const value = client.db.readAny(key);
  const wanted = asCompared(operandOf(text));
  return inspect(value, path, {
    is: isArray,
    answer(items) {
      const end = stop < 0 ? stop + items.length : min(stop || Infinity, items.length);
      for (let index = nearest(start, items); index < end; index++)
        if (equalJson(asCompared(items[index]), wanted)) return index;
      return -1;
    },
    noKey() {
      throw missingPath(path.text);
    },
    noMatch: () => missingPath(path.normalized),
    otherType: (_, found) => unexpectedType('array', found),
  });
};

export const arrlen: JsonHandler = (client, args) =>
  inspect(client.db.readAny(args.next()), args.optionalPath(), {
    is: isArray,
    answer: (items) => items.length,
    noMatch: (path) => missingPath(path.text),
    otherType: (path) => missingPath(path.text, ARRAY.otherwise),
  });
