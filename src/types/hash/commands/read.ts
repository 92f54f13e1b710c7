import type { Client } from '../../../kernel/client';
import { key, type CommandDefinition } from '../../../kernel/commands/define';
import { parseSample, sampleIndexes } from '../../../kernel/commands/sampling';
import { parseCursor, parseScanOptions, scanReply } from '../../../kernel/commands/scanning';
import { map, pairs, type Bytes, type Reply } from '../../../protocol/reply';
import { expireFields } from '../expiry';
import { Hash } from '../hash';
import { isStale, withoutStale } from './fields';

type Part = 'fields' | 'values' | 'both';

function readField(client: Client, [, name, field]: Bytes[]): Bytes | undefined {
  const hash = client.db.read(name, Hash);
  return (hash?.expiries ? withoutStale(client, name, hash, [field]) : hash)?.fields.get(field);
}

function collector(client: Client, hash: Hash, part: Part, items: Bytes[]): (value: Bytes, field: Bytes) => void {
  return (value, field) => {
    if (hash.expiries && isStale(client, hash, field)) return;
    if (part !== 'values') items.push(field);
    if (part !== 'fields') items.push(value);
  };
}

function listing(name: string, part: Part): CommandDefinition {
  return {
    name,
    arity: 2,
    flags: ['readonly'],
    acl: ['hash'],
    tips: ['nondeterministic_output_order'],
    keys: [key(1, ['RO', 'access'])],
    run(client, args) {
      const hash = client.db.read(args[1], Hash);
      const items: Bytes[] = [];
      hash?.list(client.server.random.order, collector(client, hash, part, items));
      return part === 'both' ? map(items) : items;
    },
  };
}

function getMany(client: Client, args: Bytes[]): Reply {
  const fields = args.slice(2);
  const hash = withoutStale(client, args[1], client.db.read(args[1], Hash), fields);
  return fields.map((field) => hash?.fields.get(field) ?? null);
}

function randomField(client: Client, args: Bytes[]): Reply {
  const { db, server } = client;
  const { count, withValues } = args.length > 2 ? parseSample(args, 'withvalues') : { count: -1, withValues: false };
  const hash = db.read(args[1], Hash);
  if (hash) expireFields(db, args[1], hash);
  const items: Bytes[] = [];
  if (hash && !hash.isEmpty) {
    const collect = collector(client, hash, withValues ? 'both' : 'fields', items);
    const slots = sampleIndexes(server.random, count, hash.size);
    if (slots) for (const slot of slots) collect(hash.fields.valueAt(slot), hash.fields.keyAt(slot));
    else hash.list(server.random.order, collect);
  }
  if (args.length === 2) return items[0] ?? null;
  return withValues ? pairs(items) : items;
}

function scan(client: Client, args: Bytes[]): Reply {
  const cursor = parseCursor(args[2]);
  const hash = client.db.read(args[1], Hash);
  if (!hash) return scanReply(0, []);
  const { count, matches, omitsValues } = parseScanOptions(client, args, 'hash');
  const items: Bytes[] = [];
  const collect = collector(client, hash, omitsValues ? 'fields' : 'both', items);
  const visit = (field: Bytes, value: Bytes): unknown => matches(field) && collect(value, field);
  if (!hash.isCompact) return scanReply(hash.fields.scan(client.server.random.order, cursor, count, visit), items);
  hash.forEach((value, field) => visit(field, value));
  return scanReply(0, items);
}

const looking = { flags: ['readonly', 'fast'], acl: ['hash'], keys: [key(1, ['RO'])] } as const;
const accessing = { ...looking, keys: [key(1, ['RO', 'access'])] } as const;
const wandering = { ...accessing, flags: ['readonly'], tips: ['nondeterministic_output'] } as const;

export const readCommands: CommandDefinition[] = [
  { name: 'hget', arity: 3, ...accessing, run: (client, args) => readField(client, args) ?? null },
  { name: 'hmget', arity: -3, ...accessing, run: getMany },
  { name: 'hexists', arity: 3, ...looking, run: (client, args) => +(readField(client, args) !== undefined) },
  { name: 'hstrlen', arity: 3, ...looking, run: (client, args) => readField(client, args)?.length ?? 0 },
  { name: 'hlen', arity: 2, ...looking, run: ({ db }, args) => db.read(args[1], Hash)?.size ?? 0 },
  { name: 'hrandfield', arity: -2, ...wandering, run: randomField },
  { name: 'hscan', arity: -3, ...wandering, run: scan },
  listing('hkeys', 'fields'),
  listing('hvals', 'values'),
  listing('hgetall', 'both'),
];
