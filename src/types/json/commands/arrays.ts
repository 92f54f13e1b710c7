import type { Client } from '../../../kernel/client';
import type { Handler } from '../../../kernel/commands/define';
import { error, wrongArity } from '../../../kernel/commands/errors';
import type { Bytes } from '../../../protocol/reply';
import { requireRoom } from '../edit';
import { parseJson } from '../parse';
import { printJson } from '../print';
import { cloneJson, equalJson, isArray, type Json } from '../value';
import { Edit, indexOf, inspect, missingPath, pathOf, refuseMissingPath, unexpectedType, type Kind } from './access';

const ARRAY: Kind<Json[]> = { is: isArray, otherwise: 'not an array' };

/** The arguments of a call go on the stack. */
const MAX_SPREAD = 4096;

const { max, min } = Math;

const editArrays = (client: Client, args: Bytes[]): Edit<Json[]> => new Edit(client, args[1], pathOf(args[2]), ARRAY);

/** A negative index counts from the end, and one out of range means the nearest element. */
const nearest = (index: number, { length }: Json[]): number =>
  max(0, index < 0 ? index + length : min(index, length - 1));

function insert(items: Json[], at: number, added: Json[]): number {
  const start = at < 0 ? at + items.length : at;
  for (let done = 0; done < added.length; done += MAX_SPREAD) {
    items.splice(start + done, 0, ...added.slice(done, done + MAX_SPREAD).map(cloneJson));
  }
  return items.length;
}

export const arrappend: Handler = (client, args) => {
  const added = args.slice(3).map((arg) => parseJson(arg));
  const edit = editArrays(client, args);
  requireRoom(edit.targets, added);
  return edit.apply('arrappend', (items) => insert(items, items.length, added));
};

export const arrinsert: Handler = (client, args) => {
  const index = indexOf(args[3]);
  const added = args.slice(4).map((arg) => parseJson(arg));
  const edit = editArrays(client, args);
  if (edit.targets.some(({ value }) => Math.abs(index) > value.length)) throw error('index out of bounds');
  requireRoom(edit.targets, added);
  return edit.apply('arrinsert', (items) => insert(items, index, added));
};

export const arrpop: Handler = (client, args) => {
  if (args.length > 4) throw wrongArity('json.arrpop');
  const index = indexOf(args[3] ?? '-1');
  return editArrays(client, args).apply('arrpop', (items) =>
    items.length > 0 ? printJson(items.splice(nearest(index, items), 1)[0]) : null,
  );
};

export const arrtrim: Handler = (client, args) => {
  const start = indexOf(args[3]);
  const stop = indexOf(args[4]);
  return editArrays(client, args).apply('arrtrim', (items) => {
    const first = start < 0 ? nearest(start, items) : start;
    items.splice(nearest(stop, items) + 1);
    items.splice(0, first);
    return items.length;
  });
};

export const arrindex: Handler = (client, args) => {
  if (args.length > 6) throw wrongArity('json.arrindex');
  const wanted = parseJson(args[3], { errorPrefix: 'ERR ' });
  const start = indexOf(args[4] ?? '0');
  const stop = indexOf(args[5] ?? '0');
  return inspect(client, args, {
    is: isArray,
    answer(items) {
      const end = stop < 0 ? stop + items.length : min(stop || Infinity, items.length);
      for (let index = nearest(start, items); index < end; index++) if (equalJson(items[index], wanted)) return index;
      return -1;
    },
    noKey: refuseMissingPath,
    otherType: (_, found) => unexpectedType('array', found),
  });
};

export const arrlen: Handler = (client, args) =>
  inspect(client, args, {
    is: isArray,
    answer: (items) => items.length,
    otherType: (path) => missingPath(path, ARRAY.otherwise),
  });
