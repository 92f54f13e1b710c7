import type { Int64 } from '../../../data/integer';
import type { Client } from '../../../kernel/client';
import { int64 } from '../../../kernel/commands/arguments';
import { SIZES_AHEAD } from '../../../kernel/commands/behaviours';
import { key, type CommandDefinition } from '../../../kernel/commands/define';
import { error, wrongArity } from '../../../kernel/commands/errors';
import { checkedFloatSum, checkedSum, longDouble } from '../../../kernel/commands/sums';
import type { Config } from '../../../kernel/config/definitions';
import { OK, type Bytes, type Reply } from '../../../protocol/reply';
import { MEASURES_SUMS } from '../behaviours';
import { Hash } from '../hash';
import { expireField, fieldsAmong, fieldsChanged, findFields } from './fields';

/** Writes `field value…` from an index on, and returns how many fields are new. */
export function writeFields(
  client: Client,
  hash: Hash,
  args: Bytes[],
  index: number,
  expiry: Int64 | 'keep' | 'clear',
): number {
  const { server } = client;
  if ((args.length - index) / 2 > server.config['hash-max-listpack-entries'] && SIZES_AHEAD.in(server))
    hash.isCompact = false;
  let added = 0;
  for (let i = index; i < args.length; i += 2) {
    if (hash.set(args[i], args[i + 1], server.config)) added++;
    else if (expiry === 'clear') hash.persist(args[i]);
    if (typeof expiry !== 'string') expireField(client, hash, args[i], expiry);
  }
  return added;
}

function set(client: Client, args: Bytes[]): number {
  if (args.length % 2 === 1) throw wrongArity(`${client.command?.name}`);
  const added = writeFields(client, client.db.obtain(args[1], Hash), args, 2, 'clear');
  const fields = client.server.writes.isHeard ? fieldsAmong(args, 2) : undefined;
  client.db.changed(args[1], 'hash', 'hset', args.length / 2 - 1, fields);
  return added;
}

const findField = (client: Client, [, name, field]: Bytes[]): Bytes | undefined =>
  findFields(client, name, [field])?.fields.get(field);

function storeSum({ db, server }: Client, [, name, field]: Bytes[], sum: Bytes, event: string): void {
  const limits: Config = MEASURES_SUMS.in(server)
    ? server.config
    : Object.create(server.config, { 'hash-max-listpack-value': { value: Infinity } });
  db.obtain(name, Hash).set(field, sum, limits);
  fieldsChanged(db, name, event, [field]);
}

function increment(client: Client, args: Bytes[]): Reply {
  const step = int64(args[3]);
  const sum = checkedSum(int64(findField(client, args) ?? '0', 'hash value is not an integer'), step);
  storeSum(client, args, `${sum}`, 'hincrby');
  return sum;
}

function incrementByFloat(client: Client, args: Bytes[]): Reply {
  const step = longDouble(args[3]);
  if (step === 'infinite') throw error('value is NaN or Infinity');
  const sum = checkedFloatSum(longDouble(findField(client, args) ?? '0', 'hash value is not a float'), step);
  storeSum(client, args, sum, 'hincrbyfloat');
  return sum;
}

function remove({ db }: Client, args: Bytes[]): Reply {
  const hash = db.find(args[1], Hash);
  const removed = args.filter((field, i) => i >= 2 && hash?.delete(field));
  fieldsChanged(db, args[1], 'hdel', removed);
  return removed.length;
}

const writing = { flags: ['write', 'denyoom', 'fast'], acl: ['hash'] } as const;
const updated = [key(1, ['RW', 'update'])];
const incremented = [key(1, ['RW', 'access', 'update'])];

export const writeCommands: CommandDefinition[] = [
  { name: 'hset', arity: -4, ...writing, keys: updated, run: set },
  {
    name: 'hmset',
    arity: -4,
    ...writing,
    keys: updated,
    run(client, args) {
      set(client, args);
      return OK;
    },
  },
  {
    name: 'hsetnx',
    arity: 4,
    ...writing,
    keys: [key(1, ['RW', 'insert'])],
    run: (client, args) => (findField(client, args) === undefined ? set(client, args) : 0),
  },
  { name: 'hincrby', arity: 4, ...writing, keys: incremented, run: increment },
  { name: 'hincrbyfloat', arity: 4, ...writing, keys: incremented, run: incrementByFloat },
  { name: 'hdel', arity: -3, flags: ['write', 'fast'], acl: ['hash'], keys: [key(1, ['RW', 'delete'])], run: remove },
];
