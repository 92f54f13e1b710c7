import { multiPop, nonNegative, timeoutInSeconds, type MultiPop } from '../../../kernel/commands/arguments';
import { countedKeys, key, keyRange, type CommandDefinition } from '../../../kernel/commands/define';
import { syntaxError } from '../../../kernel/commands/errors';
import type { Database } from '../../../kernel/database';
import { double, NULL_ARRAY, pairs, type Bytes, type Reply } from '../../../protocol/reply';
import { SortedSet } from '../sorted-set';

type End = 'min' | 'max';
type Popped = [member: Bytes, score: Reply];

/** Pops from the first of the keys that exists. */
function popFirst(db: Database, { keys, end, count }: MultiPop<End>): [key: Bytes, popped: Popped[]] | undefined {
  for (const name of keys) {
    const zset = db.find(name, SortedSet);
    if (!zset) continue;
    const length = count < zset.size ? count : zset.size;
    if (length === 0) return undefined;
    const start = end === 'min' ? 0 : zset.size - length;
    const popped: Popped[] = [];
    zset.visitRange(start, start + length, (member, score) => popped.push([member, double(score)]), end === 'max');
    zset.deleteRange(start, start + length);
    db.changed(name, 'zset', end === 'min' ? 'zpopmin' : 'zpopmax', length);
    return [name, popped];
  }
  return undefined;
}

const pop = (end: End): CommandDefinition => ({
  name: `zpop${end}`,
  arity: -2,
  flags: ['write', 'fast'],
  acl: ['sortedset'],
  keys: [key(1, ['RW', 'access', 'delete'])],
  run({ db }, args) {
    if (args.length > 3) throw syntaxError();
    const hasCount = args.length === 3;
    const found = popFirst(db, { keys: [args[1]], end, count: hasCount ? nonNegative(args[2]) : 1 });
    if (!found) return [];
    return hasCount ? pairs(found[1].flat()) : found[1][0];
  },
});

const blockingPop = (end: End): CommandDefinition => ({
  name: `bzpop${end}`,
  arity: -3,
  flags: ['write', 'blocking', 'fast'],
  acl: ['sortedset'],
  keys: [keyRange(1, ['RW', 'access', 'delete'], { last: -2 })],
  run(client, args) {
    const timeout = timeoutInSeconds(args[args.length - 1], client.server.stamp);
    const keys = args.slice(1, -1);
    const found = popFirst(client.db, { keys, end, count: 1 });
    return found ? [found[0], ...found[1][0]] : client.block({ keys, type: 'zset', timeout, timeoutReply: NULL_ARRAY });
  },
});

export const popCommands: CommandDefinition[] = [
  pop('min'),
  pop('max'),
  blockingPop('min'),
  blockingPop('max'),
  {
    name: 'zmpop',
    arity: -4,
    flags: ['write'],
    acl: ['sortedset'],
    keys: [countedKeys(1, ['RW', 'access', 'delete'])],
    run: (client, args) => popFirst(client.db, multiPop(client, args, 1, 'min', 'max')) ?? NULL_ARRAY,
  },
  {
    name: 'bzmpop',
    arity: -5,
    flags: ['write', 'blocking'],
    acl: ['sortedset'],
    keys: [countedKeys(2, ['RW', 'access', 'delete'])],
    run(client, args) {
      const request = multiPop(client, args, 2, 'min', 'max');
      const timeout = timeoutInSeconds(args[1], client.server.stamp);
      return (
        popFirst(client.db, request) ??
        client.block({ keys: request.keys, type: 'zset', timeout, timeoutReply: NULL_ARRAY })
      );
    },
  },
];
