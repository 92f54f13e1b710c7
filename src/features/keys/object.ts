import { parseInt64 } from '../../data/integer';
import type { Value } from '../../data/value';
import { Behaviour } from '../../kernel/behaviour';
import type { Client } from '../../kernel/client';
import { container, key, type CommandDefinition } from '../../kernel/commands/define';
import { error } from '../../kernel/commands/errors';
import type { Database } from '../../kernel/database';
import type { Bytes, Reply, ReplyError } from '../../protocol/reply';
import { Memory } from '../eviction/memory';

const MAX_EMBEDDED_LENGTH = 44;
const SHARED_INTEGER = /^(0|[1-9]\d{0,3})$/;
const SHARED_REFCOUNT = 2 ** 31 - 1;

/** The longest string that is `embstr` at a key. */
export const EMBEDDED_LENGTH = new Behaviour<(db: Database, key: Bytes) => number>(() => MAX_EMBEDDED_LENGTH);

export const SHARES_INTEGERS = new Behaviour(true);

export function encodingOf(value: Value, embeddedLength = MAX_EMBEDDED_LENGTH): string {
  if (typeof value !== 'string') return value.encoding;
  if (parseInt64(value) !== undefined) return 'int';
  return value.length <= embeddedLength ? 'embstr' : 'raw';
}

/** Redis shares small integers between keys, unless eviction needs to know how each key is used. */
export function referenceCount(value: Value, { server }: Client): number {
  const { config } = server;
  const shares = SHARES_INTEGERS.in(server) && (config.maxmemory === 0 || !/lru|lfu/.test(config['maxmemory-policy']));
  return shares && typeof value === 'string' && SHARED_INTEGER.test(value) ? SHARED_REFCOUNT : 1;
}

export function idleSeconds({ db: { keyspace }, server }: Client, name: Bytes): number {
  return Math.max(Math.floor(server.stamp / 1000) - keyspace.usedAt[keyspace.values.slotOf(name)], 0);
}

const wrongPolicy = (what: string): ReplyError =>
  error(
    `An LFU maxmemory policy is ${what} not tracked. Please note that when switching between policies at runtime LRU and LFU data will take some time to adjust.`,
  );

function property(name: string, describe: (value: Value, client: Client, key: Bytes) => Reply): CommandDefinition {
  return {
    name,
    arity: 3,
    flags: ['readonly'],
    acl: ['keyspace'],
    tips: ['nondeterministic_output'],
    keys: [key(2, ['RO'])],
    run(client, args) {
      // A miss is counted but, unlike that of other reads, not announced.
      const value = client.db.peek(args[2]);
      client.server.stats[value === undefined ? 'keyspaceMisses' : 'keyspaceHits']++;
      return value === undefined ? null : describe(value, client, args[2]);
    },
  };
}

export const objectCommand = container(
  'object',
  ['keyspace'],
  [
    property('encoding', (value, { db, server }, name) => encodingOf(value, EMBEDDED_LENGTH.in(server)(db, name))),
    property('refcount', referenceCount),
    property('idletime', (_, client, name) => {
      if (client.server.get(Memory).frequencies) throw wrongPolicy('selected, idle time');
      return idleSeconds(client, name);
    }),
    property('freq', (_, { db, server }, name) => {
      const { frequencies } = server.get(Memory);
      if (!frequencies) throw wrongPolicy('not selected, access frequency');
      return frequencies.of(db.keyspace, name);
    }),
  ],
);
