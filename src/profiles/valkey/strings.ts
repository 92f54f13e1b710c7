import { INT32_MAX } from '../../data/integer';
import type { Client } from '../../kernel/client';
import { integerBetween } from '../../kernel/commands/arguments';
import { countedKeys, key } from '../../kernel/commands/define';
import { syntaxError } from '../../kernel/commands/errors';
import type { Module } from '../../kernel/module';
import type { Bytes, Reply } from '../../protocol/reply';
import { holdsFor } from '../../types/string/commands/comparisons';
import { setPairs } from '../../types/string/commands/conditional';
import { floatValue } from '../../types/string/commands/counters';
import { around } from '../derive';

function deleteIfEqual({ db }: Client, [, name, expected]: Bytes[]): Reply {
  return +(holdsFor({ expected, isOfDigest: false, wantsEqual: true }, db.findString(name)) && db.delete(name));
}

function setMany(client: Client, args: Bytes[]): Reply {
  const count = integerBetween(args[1], 1, INT32_MAX, 'invalid numkeys value or out of range');
  if (2 + 2 * count > args.length) throw syntaxError();
  return setPairs(client, args, count, 'set');
}

export const valkeyStrings: Module = {
  name: 'valkey-strings',
  group: 'string',
  commands: [
    {
      name: 'delifeq',
      arity: 3,
      since: 'valkey-9.0',
      flags: ['write', 'fast'],
      acl: ['string'],
      keys: [key(1, ['RM', 'delete'])],
      run: deleteIfEqual,
    },
    {
      name: 'msetex',
      arity: -4,
      since: 'valkey-9.1',
      flags: ['write', 'denyoom'],
      acl: ['string'],
      tips: ['request_policy:multi_shard', 'response_policy:all_succeeded'],
      keys: [countedKeys(1, ['OW', 'update'], 2)],
      run: setMany,
    },
  ],
};

/** In Valkey 9.1, a number that a script stores stays text, as OBJECT ENCODING shows. */
export const keepingScriptsText = around((client, args, inherited) => {
  const { db, server, command, script } = client;
  const { changes } = server;
  const reply = inherited(client, args);
  if (!script || server.changes === changes) return reply;
  for (const { index } of command?.locateKeys(args) ?? []) {
    const value = db.keyspace.values.get(args[index]);
    if (typeof value === 'string') db.keyspace.values.set(args[index], floatValue(value));
  }
  return reply;
});
