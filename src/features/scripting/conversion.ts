import { cString } from '../../kernel/commands/arguments';
import { charge } from '../../lua/limits';
import { toLong } from '../../lua/numbers';
import { Table } from '../../lua/table';
import type { Value } from '../../lua/values';
import { detached, fromBuffer, oneLine } from '../../protocol/bytes';
import { formatDouble } from '../../protocol/double';
import {
  bignum,
  double,
  inPairs,
  map,
  ReplyError,
  set,
  status,
  verbatim,
  type Bytes,
  type Protocol,
  type Reply,
  type TaggedReply,
} from '../../protocol/reply';

const { isArray } = Array;
const { isInteger } = Number;
const { abs, trunc } = Math;

const MAX_REPLY_DEPTH = 2000;

export function tableWith(name: string, value: Value): Table {
  const table = new Table([], 1);
  table.set(name, value);
  return table;
}

/** A number as an argument of a command: in full, where `tostring` would keep 14 digits. */
export function formatArgument(value: number): Bytes {
  if (!isInteger(value) || abs(value) > 2 ** 62) return formatDouble(value);
  return abs(value) < 2 ** 53 ? `${value}` : `${BigInt(value)}`;
}

/** What `redis.call` raises and `redis.pcall` returns. */
export function errorTable(message: Bytes): Table {
  return Table.of({ err: oneLine(message), ignore_error_stats_update: true });
}

function listToLua(items: Reply[], protocol: Protocol): Table {
  charge(items.length);
  return Table.appended(items.map((item) => toLua(item, protocol)));
}

function pairsToLua(items: Reply[], protocol: Protocol): Table {
  return Table.appended(inPairs(items).map((pair) => listToLua(pair, protocol)));
}

function entriesToLua(kind: 'map' | 'set', items: Reply[]): Table {
  const table = new Table();
  for (let i = 0; i < items.length;) table.set(toLua(items[i++], 3), kind === 'set' || toLua(items[i++], 3));
  return tableWith(kind, table);
}

function taggedToLua(reply: TaggedReply, protocol: Protocol): Value {
  const isResp3 = protocol === 3;
  switch (reply.kind) {
    case 'status':
      return tableWith('ok', reply.text);
    case 'error':
      return errorTable(reply.message);
    case 'null-array':
      return toLua(null, protocol);
    case 'double':
      return isResp3 ? tableWith('double', reply.value) : (reply.text ?? formatDouble(reply.value));
    case 'bignum':
      return isResp3 ? tableWith('big_number', reply.text) : reply.text;
    case 'verbatim':
      return isResp3
        ? tableWith('verbatim_string', Table.of({ string: reply.text, format: reply.format }))
        : reply.text;
    case 'map':
    case 'set':
      return isResp3 ? entriesToLua(reply.kind, reply.items) : listToLua(reply.items, protocol);
    case 'pairs':
      return (isResp3 ? pairsToLua : listToLua)(reply.items, protocol);
    case 'keyed':
      return isResp3 ? entriesToLua('map', reply.items) : pairsToLua(reply.items, protocol);
    case 'push':
      return listToLua(reply.items, protocol);
    case 'attribute':
      return undefined;
    case 'sequence':
      return reply.items.map((item) => toLua(item, protocol)).find((value) => value !== undefined);
  }
}

/** A command's reply, as a script that speaks the given protocol sees it. */
export function toLua(reply: Reply, protocol: Protocol): Value {
  if (typeof reply === 'string' || typeof reply === 'number') return reply;
  if (reply === null) return protocol === 3 ? undefined : false;
  if (typeof reply === 'boolean') return protocol === 3 ? reply : Number(reply);
  if (typeof reply === 'bigint') return Number(reply);
  if (isArray(reply)) return listToLua(reply, protocol);
  if ('kind' in reply) return taggedToLua(reply, protocol);
  charge(reply.length >> 6);
  return fromBuffer(reply);
}

/** The reply that a table stands for by one of its fields, such as `err`, if it has such a field. */
function taggedFromLua(table: Table, protocol: Protocol, depth: number): Reply | undefined {
  let field = table.get('err');
  if (typeof field === 'string') return new ReplyError(oneLine(cString(field).replace(/(?<![\r\n])[\r\n]+$/, '')));
  if (typeof (field = table.get('ok')) === 'string') return status(oneLine(cString(field)));
  if (typeof (field = table.get('double')) === 'number') return double(field);
  if (typeof (field = table.get('big_number')) === 'string') return bignum(oneLine(field));
  if ((field = table.get('verbatim_string')) instanceof Table) {
    const [format, text] = [field.get('format'), field.get('string')];
    if (typeof format === 'string' && typeof text === 'string') return verbatim(text, cString(format));
  }
  const items: Reply[] = [];
  if ((field = table.get('map')) instanceof Table) {
    field.forEach((value, key) => items.push(fromLua(key, protocol, depth + 2), fromLua(value, protocol, depth + 2)));
    return map(items);
  }
  if (!((field = table.get('set')) instanceof Table)) return undefined;
  field.forEach((_, key) => items.push(fromLua(key, protocol, depth + 2)));
  return set(items);
}

/** A script's result as a reply. `protocol` is the one that the script chose, not its caller's. */
export function fromLua(value: Value, protocol: Protocol, depth = 0): Reply {
  if (typeof value === 'string') {
    charge(1 + (value.length >> 6));
    return detached(value);
  }
  if (typeof value === 'number') return abs(value) < 2 ** 53 ? trunc(value) || 0 : toLong(value);
  if (typeof value === 'boolean') return protocol === 3 ? value : value ? 1 : null;
  if (!(value instanceof Table)) return null;
  if (depth > MAX_REPLY_DEPTH) {
    charge(1000);
    return new ReplyError('ERR reached lua stack limit');
  }
  const tagged = value.hasFields ? taggedFromLua(value, protocol, depth) : undefined;
  if (tagged) return tagged;
  const items: Reply[] = [];
  for (let item; (item = value.get(items.length + 1)) !== undefined;) items.push(fromLua(item, protocol, depth + 1));
  charge(4 + items.length);
  return items;
}
