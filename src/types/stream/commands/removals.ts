import { addInt64, INT32_MAX, INT64_MAX, type Int64 } from '../../../data/integer';
import type { Client } from '../../../kernel/client';
import { cString, int64, integerBetween, keyword } from '../../../kernel/commands/arguments';
import { key, type CommandDefinition } from '../../../kernel/commands/define';
import { error } from '../../../kernel/commands/errors';
import { declareOptions, flag, value, values, type Option } from '../../../kernel/commands/options';
import type { Bytes, Reply } from '../../../protocol/reply';
import { release } from '../references';
import { Stream } from '../stream';
import { entryIds, withGroup } from './arguments';
import { REFERENCES } from './trim-options';

const NOT_FOUND = -1;
const DELETED = 1;
const STILL_NEEDED = 2;

/** `IDS count id…`, with the ids still as they were written. */
function idList(most: Int64, badCount: string, tooFew: string): Option<Bytes[]> {
  const countAt = (args: Bytes[], index: number): number => {
    const count = integerBetween(args[index], 1, most, badCount);
    if (index + count >= args.length) throw error(tooFew);
    return count;
  };
  return values(
    (args, first) => (first < args.length ? 1 + countAt(args, first) : 1),
    (words) => words.slice(1),
  );
}

const REMOVAL_OPTIONS = declareOptions({
  references: REFERENCES,
  ids: idList(
    INT64_MAX,
    'Number of IDs must be a positive integer',
    'The `numids` parameter must match the number of arguments',
  ),
});

/** With a group's name, only what is pending there goes, and is acknowledged. */
function remove(client: Client, args: Bytes[], stream: Stream | undefined, groupName?: Bytes): Reply {
  const { ids, references } = REMOVAL_OPTIONS.parse(client, args, groupName === undefined ? 2 : 3);
  if (!ids) throw error('IDS option is required');
  const group = groupName === undefined ? undefined : stream?.groups.get(groupName);
  if (!stream || (groupName !== undefined && !group)) return ids.map(() => NOT_FOUND);
  const { length } = stream;
  const results = entryIds(ids, 0).map((id) => {
    if (group && !group.acknowledge(id)) return NOT_FOUND;
    if (!release(stream, id, references)) return STILL_NEEDED;
    return stream.delete(id) || group ? DELETED : NOT_FOUND;
  });
  if (stream.length < length) client.db.changed(args[1], 'stream', 'xdel', length - stream.length);
  else if (group) client.db.noted(args[1], 'stream', undefined, results.filter((each) => each !== NOT_FOUND).length);
  return results;
}

/** What each mode of XNACK makes of an entry's count of deliveries. */
const MODES = new Map<string, (count: Int64) => Int64>([
  ['silent', (count) => (count > 0 ? (addInt64(count, -1) as Int64) : count)],
  ['fail', (count) => count],
  ['fatal', () => INT64_MAX],
]);

function parseRetryCount(arg: Bytes): Int64 {
  const count = int64(arg);
  if (count < 0) throw error('Invalid RETRYCOUNT value, must be >= 0');
  return count;
}

const NACK_OPTIONS = declareOptions(
  {
    ids: idList(INT32_MAX, 'numids must be a positive integer', "number of IDs doesn't match numids"),
    retrycount: value(parseRetryCount),
    force: flag(),
  },
  { unknown: (word) => error(`Unrecognized XNACK option '${cString(word)}'`) },
);

function xnack(client: Client, args: Bytes[]): Reply {
  const { db } = client;
  const [stream, group] = withGroup(db.find(args[1], Stream), args[1], args[2]);
  const recount = MODES.get(keyword(args[3]));
  if (!recount) throw error('mode must be SILENT, FAIL, or FATAL');
  const { ids, retrycount, force } = NACK_OPTIONS.parse(client, args, 4);
  if (!ids) throw error('syntax error, expected IDS keyword');
  let released = 0;
  for (const id of entryIds(ids, 0)) {
    const pending = group.pending.get(id);
    if (!pending && !(force && stream.get(id))) continue;
    group.assign(id, group.nobody, 0, retrycount ?? recount(pending?.deliveryCount ?? 0));
    released++;
  }
  db.noted(args[1], 'stream', undefined, released);
  if (released > 0) db.wake(args[1]);
  return released;
}

const traits = { flags: ['write', 'fast'], acl: ['stream'] } as const;

export const removalCommands: CommandDefinition[] = [
  {
    name: 'xdelex',
    arity: -5,
    since: '8.2',
    ...traits,
    keys: [key(1, ['RW', 'delete'])],
    run: (client, args) => remove(client, args, client.db.find(args[1], Stream)),
  },
  {
    name: 'xackdel',
    arity: -6,
    since: '8.2',
    ...traits,
    keys: [key(1, ['RW', 'update', 'delete'])],
    run: (client, args) => remove(client, args, client.db.read(args[1], Stream), args[2]),
  },
  { name: 'xnack', arity: -7, since: '8.8', ...traits, keys: [key(1, ['RW', 'update'])], run: xnack },
];
