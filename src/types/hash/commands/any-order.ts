// From Redis 8.4 on, a command that sets the lifetimes of fields takes its options before or after FIELDS.
// These check such a call, and give it back in the order that the older versions need.
import { INT32_MAX } from '../../../data/integer';
import type { Client } from '../../../kernel/client';
import { integerBetween, keyword } from '../../../kernel/commands/arguments';
import { error, wrongArity } from '../../../kernel/commands/errors';
import {
  EXPIRY_CONDITIONS,
  MILLISECONDS,
  SECONDS,
  TIME_OPTIONS,
  UNIX_MILLISECONDS,
  UNIX_SECONDS,
  type TimeForm,
} from '../../../kernel/commands/expiry-options';
import type { Bytes } from '../../../protocol/reply';
import { Hash } from '../hash';
import { onlyOneOf, parseFieldDeadline, unknownArgument } from './fields';

interface Grammar {
  /** The index of the first option. */
  readonly start: number;
  /** How many words a field takes. */
  readonly width: number;
  readonly badCount: string;
  /** Checks the option at an index, and tells how many words it has. */
  option(word: string, at: number): number;
}

function reorder(args: Bytes[], { start, width, badCount, option }: Grammar): Bytes[] {
  const ordered = args.slice(0, start);
  let fields: Bytes[] | undefined;
  for (let at = start; at < args.length;) {
    const word = keyword(args[at]);
    if (word !== 'fields') {
      ordered.push(...args.slice(at, (at += option(word, at))));
      continue;
    }
    if (fields) throw error('FIELDS keyword specified multiple times');
    if (at + 2 >= args.length && start === 3) throw error('FIELDS requires at least numfields and one field argument');
    if (at + 1 === args.length) throw wrongArity(args[0].toLowerCase());
    const end = at + 2 + width * integerBetween(args[at + 1], 1, INT32_MAX, badCount);
    if (end > args.length) throw error('wrong number of arguments');
    fields = args.slice(at, (at = end));
  }
  if (!fields) throw error('missing FIELDS argument');
  return ordered.concat(fields);
}

const FORMS: Record<string, TimeForm> = {
  hexpire: SECONDS,
  hpexpire: MILLISECONDS,
  hexpireat: UNIX_SECONDS,
  hpexpireat: UNIX_MILLISECONDS,
};

/** For HEXPIRE and its three likes. */
export function reorderExpire(client: Client, args: Bytes[]): Bytes[] {
  client.db.find(args[1], Hash);
  parseFieldDeadline(client, args[2], FORMS[args[0].toLowerCase()]);
  const conditions = new Set<string>();
  const ordered = reorder(args, {
    start: 3,
    width: 1,
    badCount: 'Parameter `numFields` should be greater than 0',
    option(word, at) {
      if (!EXPIRY_CONDITIONS.includes(word)) throw unknownArgument(args[at]);
      conditions.add(word);
      return 1;
    },
  });
  if (conditions.size > 1) throw error('Multiple condition flags specified');
  const fieldsAt = ordered.findIndex((word, i) => i >= 3 && keyword(word) === 'fields');
  return [...ordered.slice(0, 3), ...conditions].concat(ordered.slice(fieldsAt));
}

/** For HGETEX and HSETEX. `foreign` makes the error for an option that only the other one has. */
export function reorderGetOrSet(client: Client, args: Bytes[], foreign: (word: Bytes) => Error): Bytes[] {
  const isSet = args[0].toLowerCase() === 'hsetex';
  if (!isSet) client.db.find(args[1], Hash);
  const noTime = isSet ? 'keepttl' : 'persist';
  const met = new Set<string>();
  const once = (names: string): void => {
    if (met.has(names)) throw onlyOneOf(names);
    met.add(names);
  };
  const option = (word: string, at: number): number => {
    const form = TIME_OPTIONS.get(word);
    if (form || word === noTime) once(`EX, PX, EXAT, PXAT or ${noTime.toUpperCase()}`);
    else if (isSet && (word === 'fnx' || word === 'fxx')) once('FXX or FNX');
    else throw (/^(fnx|fxx|keepttl|persist)$/.test(word) ? foreign : unknownArgument)(args[at]);
    if (!form) return 1;
    if (at + 1 === args.length) throw error('missing expire time');
    parseFieldDeadline(client, args[at + 1], form);
    return 2;
  };
  return reorder(args, { start: 2, width: isSet ? 2 : 1, badCount: 'invalid number of fields', option });
}
