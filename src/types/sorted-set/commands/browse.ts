import { formatGeneral } from '../../../data/printf';
import type { Random } from '../../../data/random';
import type { CommandDefinition } from '../../../kernel/commands/define';
import { parseSample, sampleIndexes } from '../../../kernel/commands/sampling';
import { parseCursor, parseScanOptions, scanReply } from '../../../kernel/commands/scanning';
import { formatDouble } from '../../../protocol/double';
import type { Bytes } from '../../../protocol/reply';
import { SortedSet } from '../sorted-set';
import type { Visitor } from '../tree';
import { membersReply, READS_KEY } from './shared';

function sample(zset: SortedSet, random: Random, count: number, visit: Visitor): void {
  const picks = sampleIndexes(random, count, zset.size);
  if (!picks) return zset.visitRange(0, zset.size, visit, true);
  if (count > 0 && zset.encoding === 'listpack') {
    for (const rank of picks.sort((a, b) => a - b)) zset.visitRange(rank, rank + 1, visit);
  } else {
    for (const slot of picks) visit(zset.lookup.keyAt(slot), zset.lookup.valueAt(slot));
  }
}

/** Alone among the commands, the scan of a skiplist prints scores as C's `%.17g`. */
function formatScanned(score: number): string {
  return Number.isSafeInteger(score) || !Number.isFinite(score) ? formatDouble(score) : formatGeneral(score, 17);
}

export const browseCommands: CommandDefinition[] = [
  {
    name: 'zrandmember',
    arity: -2,
    flags: ['readonly'],
    acl: ['sortedset'],
    tips: ['nondeterministic_output'],
    keys: READS_KEY,
    run({ db, server }, args) {
      const request = args.length > 2 ? parseSample(args, 'withscores') : undefined;
      const zset = db.read(args[1], SortedSet);
      if (!request) return zset ? zset.lookup.keyAt(server.random.below(zset.size)) : null;
      return zset ? membersReply(request.withValues, (visit) => sample(zset, server.random, request.count, visit)) : [];
    },
  },
  {
    name: 'zscan',
    arity: -3,
    flags: ['readonly'],
    acl: ['sortedset'],
    tips: ['nondeterministic_output'],
    keys: READS_KEY,
    run(client, args) {
      const { db, server } = client;
      const cursor = parseCursor(args[2]);
      const zset = db.read(args[1], SortedSet);
      if (!zset) return scanReply(0, []);
      const { count, matches, omitsValues } = parseScanOptions(client, args, 'sortedSet');
      const items: Bytes[] = [];
      const format = zset.encoding === 'listpack' ? formatDouble : formatScanned;
      const visit: Visitor = (member, score) =>
        matches(member) && (omitsValues ? items.push(member) : items.push(member, format(score)));
      if (zset.encoding === 'skiplist')
        return scanReply(zset.lookup.scan(server.random.order, cursor, count, visit), items);
      zset.forEach(visit);
      return scanReply(0, items);
    },
  },
];
