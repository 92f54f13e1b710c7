import { globFilter } from '../../data/glob';
import { typeOf, type Value } from '../../data/value';
import type { Client } from '../../kernel/client';
import type { CommandDefinition } from '../../kernel/commands/define';
import { parseCursor, parseScanOptions, scanReply } from '../../kernel/commands/scanning';
import type { Bytes, Reply } from '../../protocol/reply';

function keys({ db, server }: Client, [, pattern]: Bytes[]): Reply {
  const matches = globFilter(pattern);
  const names: Bytes[] = [];
  for (const name of db.keyspace.values.keys()) if (matches(name) && !db.isStale(name)) names.push(name);
  return server.random.order.of(names, db.size);
}

function scan(client: Client, args: Bytes[]): Reply {
  const { db, server } = client;
  const cursor = parseCursor(args[1]);
  const { count, matches, type, addsTypes } = parseScanOptions(client, args, 'keys');
  const names: Bytes[] = [];
  const next = db.keyspace.values.scan(server.random.order, cursor, count, (name) => matches(name) && names.push(name));
  const isWanted = (name: Bytes): boolean => {
    if (type === undefined && !db.isStale(name)) return true;
    const value = db.peek(name);
    // A look at the type counts, but a miss here raises no event.
    if (type !== undefined) server.stats[value === undefined ? 'keyspaceMisses' : 'keyspaceHits']++;
    return value !== undefined && typeOf(value).toLowerCase() === type;
  };
  const found = names.filter(isWanted);
  return scanReply(next, addsTypes ? found.flatMap((name) => [name, typeOf(db.peek(name) as Value)]) : found);
}

function randomKey({ db, server }: Client): Reply {
  while (db.size > 0) {
    const name = db.keyspace.values.keyAt(server.random.below(db.size));
    if (db.peek(name) !== undefined) return name;
  }
  return null;
}

export const listingCommands: CommandDefinition[] = [
  {
    name: 'keys',
    arity: 2,
    flags: ['readonly'],
    acl: ['keyspace', 'dangerous'],
    tips: ['request_policy:all_shards', 'nondeterministic_output_order'],
    run: keys,
  },
  {
    name: 'scan',
    arity: -2,
    flags: ['readonly'],
    acl: ['keyspace'],
    tips: ['nondeterministic_output', 'request_policy:special', 'response_policy:special'],
    run: scan,
  },
  {
    name: 'randomkey',
    arity: 1,
    flags: ['readonly'],
    acl: ['keyspace'],
    tips: ['request_policy:all_shards', 'response_policy:special', 'nondeterministic_output'],
    run: randomKey,
  },
];
