import type { Client } from '../../../kernel/client';
import { SIZES_AHEAD } from '../../../kernel/commands/behaviours';
import { key, type CommandDefinition } from '../../../kernel/commands/define';
import { parseCursor, parseScanOptions, scanReply } from '../../../kernel/commands/scanning';
import { set, type Bytes, type Reply } from '../../../protocol/reply';
import { MemberSet } from '../set';

function add({ db, server }: Client, args: Bytes[]): Reply {
  const members = db.obtain(args[1], MemberSet);
  if (SIZES_AHEAD.in(server)) members.expect(args[2], args.length - 2, server.config);
  let added = 0;
  for (let i = 2; i < args.length; i++) if (members.add(args[i], server.config)) added++;
  if (added > 0) db.changed(args[1], 'set', 'sadd', added);
  return added;
}

function remove({ db }: Client, args: Bytes[]): Reply {
  const members = db.find(args[1], MemberSet);
  let removed = 0;
  for (let i = 2; i < args.length; i++) if (members?.delete(args[i])) removed++;
  if (removed > 0) db.changed(args[1], 'set', 'srem', removed);
  return removed;
}

function move(client: Client, [, from, to, member]: Bytes[]): Reply {
  const source = client.db.find(from, MemberSet);
  if (!source) return 0;
  if (client.db.find(to, MemberSet) === source) return +source.has(member);
  if (remove(client, ['srem', from, member]) === 0) return 0;
  add(client, ['sadd', to, member]);
  return 1;
}

function scan(client: Client, args: Bytes[]): Reply {
  const { db, server } = client;
  const cursor = parseCursor(args[2]);
  const members = db.read(args[1], MemberSet);
  if (!members) return scanReply(0, []);
  const { count, matches } = parseScanOptions(client, args, 'members');
  if (members.encoding !== 'hashtable') return scanReply(0, members.toArray().filter(matches));
  const found: Bytes[] = [];
  return scanReply(
    members.members.scan(server.random.order, cursor, count, (member) => matches(member) && found.push(member)),
    found,
  );
}

const accessed = [key(1, ['RO', 'access'])];
const quickRead = { flags: ['readonly', 'fast'], acl: ['set'], keys: [key(1, ['RO'])] } as const;

export const memberCommands: CommandDefinition[] = [
  {
    name: 'sadd',
    arity: -3,
    flags: ['write', 'denyoom', 'fast'],
    acl: ['set'],
    keys: [key(1, ['RW', 'insert'])],
    run: add,
  },
  { name: 'srem', arity: -3, flags: ['write', 'fast'], acl: ['set'], keys: [key(1, ['RW', 'delete'])], run: remove },
  {
    name: 'smove',
    arity: 4,
    flags: ['write', 'fast'],
    acl: ['set'],
    keys: [key(1, ['RW', 'access', 'delete']), key(2, ['RW', 'insert'])],
    run: move,
  },
  { name: 'scard', arity: 2, ...quickRead, run: ({ db }, args) => db.read(args[1], MemberSet)?.size ?? 0 },
  {
    name: 'sismember',
    arity: 3,
    ...quickRead,
    run: ({ db }, args) => (db.read(args[1], MemberSet)?.has(args[2]) ? 1 : 0),
  },
  {
    name: 'smismember',
    arity: -3,
    ...quickRead,
    keys: accessed,
    run({ db }, args) {
      const members = db.read(args[1], MemberSet);
      return args.slice(2).map((member) => (members?.has(member) ? 1 : 0));
    },
  },
  {
    name: 'smembers',
    arity: 2,
    flags: ['readonly'],
    acl: ['set'],
    tips: ['nondeterministic_output_order'],
    keys: accessed,
    run: ({ db, server }, args) => set(db.read(args[1], MemberSet)?.list(server.random.order) ?? []),
  },
  {
    name: 'sscan',
    arity: -3,
    flags: ['readonly'],
    acl: ['set'],
    tips: ['nondeterministic_output'],
    keys: accessed,
    run: scan,
  },
];
