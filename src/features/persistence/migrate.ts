import { keyword } from '../../kernel/commands/arguments';
import { key, keyRange, unsupported } from '../../kernel/commands/define';
import { locateKeys, type KeyReference } from '../../kernel/commands/key-specs';
import type { Bytes } from '../../protocol/reply';

const FIRST_OPTION = 6;
const ACCESS = ['RW', 'access', 'delete'] as const;
const VALUE_COUNTS = new Map([
  ['auth', 1],
  ['auth2', 2],
]);

/** The one key, or else those after KEYS, a word that a password may spell too. */
function findKeys(args: Bytes[]): KeyReference[] | undefined {
  let at = FIRST_OPTION;
  while (at < args.length && keyword(args[at]) !== 'keys') at += 1 + (VALUE_COUNTS.get(keyword(args[at])) ?? 0);
  if (at >= args.length) return locateKeys([key(3, [...ACCESS])], args);
  return args[3] === '' ? locateKeys([keyRange(at + 1, [...ACCESS])], args) : [];
}

export const migrateCommand = unsupported(
  {
    name: 'migrate',
    arity: -6,
    flags: ['write'],
    acl: ['keyspace', 'dangerous'],
    tips: ['nondeterministic_output'],
    keys: [key(3, [...ACCESS]), keyRange({ keyword: 'KEYS', from: -2 }, [...ACCESS, 'incomplete'])],
    findKeys,
  },
  'it never connects to another server; use DUMP and RESTORE',
);
