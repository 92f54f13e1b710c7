import { parseInt64 } from '../../data/integer';
import type { Value } from '../../data/value';
import type { Bytes, Reply } from '../../protocol/reply';
import type { Client } from '../../state/client';
import { container, key, type CommandDefinition } from '../define';
import { error } from '../errors';

const MAX_EMBEDDED_LENGTH = 44;
const SHARED_INTEGER = /^(0|[1-9]\d{0,3})$/;
const SHARED_REFCOUNT = 2 ** 31 - 1;

export function encodingOf(value: Value): string {
  if (typeof value !== 'string') return value.encoding;
  if (parseInt64(value) !== undefined) return 'int';
  return value.length <= MAX_EMBEDDED_LENGTH ? 'embstr' : 'raw';
}

function property(name: string, describe: (value: Value, client: Client, key: Bytes) => Reply): CommandDefinition {
  return {
    name,
    arity: 3,
    flags: ['readonly'],
    acl: ['keyspace'],
    tips: ['nondeterministic_output'],
    keys: [key(2, ['RO'])],
    run(client, args) {
      const value = client.db.inspect(args[2]);
      return value === undefined ? null : describe(value, client, args[2]);
    },
  };
}

export const objectCommand = container(
  'object',
  ['keyspace'],
  [
    property('encoding', encodingOf),
    property('refcount', (value) => (typeof value === 'string' && SHARED_INTEGER.test(value) ? SHARED_REFCOUNT : 1)),
    property('idletime', (_, { db: { keyspace }, server }, name) =>
      Math.max(Math.floor(server.now / 1000) - keyspace.usedAt[keyspace.values.slotOf(name)], 0),
    ),
    property('freq', () => {
      throw error(
        'An LFU maxmemory policy is not selected, access frequency not tracked. Please note that when switching between policies at runtime LRU and LFU data will take some time to adjust.',
      );
    }),
  ],
);
