import { keyword } from '../../../kernel/commands/arguments';
import { key, type CommandDefinition, type Handler } from '../../../kernel/commands/define';
import { syntaxError } from '../../../kernel/commands/errors';
import type { KeyReference } from '../../../kernel/commands/key-specs';
import { declareOptions, flag } from '../../../kernel/commands/options';
import { NULL_ARRAY, type Bytes, type Reply } from '../../../protocol/reply';
import { addMembers } from '../../sorted-set/commands/add';
import { DESTINATION, READS_KEY } from '../../sorted-set/commands/shared';
import { SortedSet } from '../../sorted-set/sorted-set';
import { distanceBetween } from '../distance';
import { encodePosition, geohashText, type Position } from '../geohash';
import type { Syntax } from './query';
import { search } from './search';
import { formatDistance, parsePosition, parseUnit, positionOf, positionReply } from './values';

const searching =
  (syntax: Syntax): Handler =>
  (client, args) =>
    search(client, args, syntax);

/** The source, and the last destination that is named. */
function findRadiusKeys(args: Bytes[]): KeyReference[] {
  const found: KeyReference[] = [{ index: 1, flags: ['RO', 'access'] }];
  for (let i = 5; i < args.length - 1; i++) {
    if (['store', 'storedist'].includes(keyword(args[i]))) found[1] = { index: ++i, flags: ['OW', 'update'] };
  }
  return found;
}

/** The command that may store its result, and its read-only twin. */
const radiusVariants = (name: string, form: Syntax['form'], optionsIndex: number): CommandDefinition[] => [
  {
    name,
    arity: -optionsIndex,
    flags: ['write', 'denyoom'],
    acl: ['geo'],
    keys: [
      ...READS_KEY,
      ...['STORE', 'STOREDIST'].map((word) =>
        key({ keyword: word, from: optionsIndex }, ['OW', 'update', 'incomplete']),
      ),
    ],
    findKeys: findRadiusKeys,
    run: searching({ form, writes: true }),
  },
  {
    name: `${name}_ro`,
    arity: -optionsIndex,
    flags: ['readonly'],
    acl: ['geo'],
    keys: READS_KEY,
    run: searching({ form, writes: false }),
  },
];

const describing = (name: string, describe: (position: Position) => Reply, missing: Reply): CommandDefinition => ({
  name,
  arity: -2,
  flags: ['readonly'],
  acl: ['geo'],
  keys: READS_KEY,
  run({ db }, args) {
    const zset = db.read(args[1], SortedSet);
    return args.slice(2).map((member) => {
      const position = positionOf(zset, member);
      return position ? describe(position) : missing;
    });
  },
});

const ADD_OPTIONS = declareOptions({ nx: flag(), xx: flag(), ch: flag() });

export const geoCommands: CommandDefinition[] = [
  {
    name: 'geoadd',
    arity: -5,
    flags: ['write', 'denyoom'],
    acl: ['geo'],
    keys: [key(1, ['RW', 'update'])],
    run(client, args) {
      const { options: flags, next: first } = ADD_OPTIONS.parseLeading(client, args, 2);
      const remaining = args.length - first;
      if (remaining === 0 || remaining % 3 !== 0 || (flags.nx && flags.xx)) throw syntaxError();
      const members: Bytes[] = [];
      const scores: number[] = [];
      for (let i = first; i < args.length; i += 3) {
        scores.push(encodePosition(parsePosition(args[i], args[i + 1])));
        members.push(args[i + 2]);
      }
      return addMembers(client, args[1], { flags, members, scores });
    },
  },
  {
    name: 'geodist',
    arity: -4,
    flags: ['readonly'],
    acl: ['geo'],
    keys: READS_KEY,
    run({ db }, args) {
      if (args.length > 5) throw syntaxError();
      const metersPerUnit = parseUnit(args[4] ?? 'm');
      const zset = db.read(args[1], SortedSet);
      const from = positionOf(zset, args[2]);
      const to = positionOf(zset, args[3]);
      return from && to ? formatDistance(distanceBetween(from, to) / metersPerUnit) : null;
    },
  },
  describing('geopos', positionReply, NULL_ARRAY),
  describing('geohash', geohashText, null),
  ...radiusVariants('georadius', 'position', 6),
  ...radiusVariants('georadiusbymember', 'member', 5),
  {
    name: 'geosearch',
    arity: -7,
    flags: ['readonly'],
    acl: ['geo'],
    keys: READS_KEY,
    run: searching({ form: 'options', writes: false }),
  },
  {
    name: 'geosearchstore',
    arity: -8,
    flags: ['write', 'denyoom'],
    acl: ['geo'],
    keys: [DESTINATION, key(2, ['RO', 'access'])],
    run: searching({ form: 'options', writes: true }),
  },
];
