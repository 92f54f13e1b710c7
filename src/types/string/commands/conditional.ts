import type { StringValue } from '../../../data/byte-buffer';
import { INT32_MAX } from '../../../data/integer';
import { typeOf } from '../../../data/value';
import type { Client } from '../../../kernel/client';
import { integerBetween, keyword } from '../../../kernel/commands/arguments';
import { countedKeys, key, type CommandDefinition } from '../../../kernel/commands/define';
import { error, wrongArity } from '../../../kernel/commands/errors';
import { declareOptions, exclusive, flag } from '../../../kernel/commands/options';
import type { Bytes, Reply } from '../../../protocol/reply';
import { COMPARISONS, digestOf, holdsFor } from './comparisons';
import { EXPIRY_TIMES, parseDeadline } from './expiry';

export const hasComparison = (options: Bytes[]): boolean =>
  options.some((word) => Object.hasOwn(COMPARISONS, keyword(word)));

const DELEX_OPTIONS = declareOptions(
  { comparison: exclusive(COMPARISONS) },
  { unknown: () => error('Invalid condition. Use IFEQ, IFNE, IFDEQ, or IFDNE') },
);

function delex(client: Client, args: Bytes[]): Reply {
  const { db } = client;
  if (args.length === 2) return +db.delete(args[1]);
  if (args.length !== 4) throw wrongArity('delex');
  const present = db.readAny(args[1]);
  if (present === undefined) return 0;
  if (typeOf(present) !== 'string') throw error('Key should be of string type if conditions are specified');
  const { comparison } = DELEX_OPTIONS.parse(client, args, 2);
  return comparison && holdsFor(comparison, present as StringValue) ? +db.delete(args[1]) : 0;
}

const MSETEX_OPTIONS = declareOptions({
  condition: exclusive({ nx: flag(), xx: flag() }),
  expiry: exclusive({ ...EXPIRY_TIMES, keepttl: flag() }),
});

/** MSETEX, once its count has been checked. Redis publishes a key's `expire` event first, and Valkey its `set`. */
export function setPairs(client: Client, args: Bytes[], count: number, firstEvent: 'expire' | 'set'): Reply {
  const { db } = client;
  const { condition, expiry } = MSETEX_OPTIONS.parse(client, args, 2 + 2 * count);
  const deadline = typeof expiry === 'object' ? parseDeadline(client, expiry.time, expiry.form) : undefined;
  const names = Array.from({ length: count }, (_, i) => args[2 + 2 * i]);
  if (condition && names.some((name) => (db.findAny(name) === undefined) === (condition === 'xx'))) return 0;
  names.forEach((name, i) => {
    db.overwrite(name, args[3 + 2 * i], expiry === 'keepttl');
    if (firstEvent === 'set') db.changed(name, 'string', 'set');
    if (deadline !== undefined) {
      db.setExpiry(name, deadline);
      db.noted(name, 'generic', 'expire');
    }
    if (firstEvent === 'expire') db.changed(name, 'string', 'set');
  });
  return 1;
}

function msetex(client: Client, args: Bytes[]): Reply {
  const count = integerBetween(args[1], 1, INT32_MAX, 'invalid numkeys value');
  if (2 + 2 * count > args.length) throw error('wrong number of key-value pairs');
  return setPairs(client, args, count, 'expire');
}

const traits = { since: '8.4', acl: ['string'] };

export const conditionalCommands: CommandDefinition[] = [
  {
    name: 'delex',
    arity: -2,
    ...traits,
    flags: ['write', 'fast'],
    keys: [key(1, ['RW', 'delete', 'variable_flags'])],
    findKeys: (args) => [{ index: 1, flags: [hasComparison(args.slice(2)) ? 'RW' : 'RM', 'delete'] }],
    run: delex,
  },
  {
    name: 'digest',
    arity: 2,
    ...traits,
    flags: ['readonly', 'fast'],
    keys: [key(1, ['RO', 'access'])],
    run({ db }, args) {
      const present = db.readString(args[1]);
      return present === undefined ? null : digestOf(present);
    },
  },
  {
    name: 'msetex',
    arity: -4,
    ...traits,
    flags: ['write', 'denyoom'],
    tips: ['request_policy:multi_shard', 'response_policy:all_succeeded'],
    keys: [countedKeys(1, ['OW', 'update'], 2)],
    run: msetex,
  },
];
