import { searchArea, type Match } from '../../data/geohash-search';
import { sortedSlice } from '../../data/partial-sort';
import { SortedSet } from '../../data/sorted-set';
import type { Bytes, Reply } from '../../protocol/reply';
import type { Client } from '../../state/client';
import { storeResult } from '../sorted-sets/shared';
import { parseQuery, type Query, type Syntax } from './query';
import { formatDistance, positionReply } from './values';

function findMatches(zset: SortedSet | undefined, { center, area, direction, count, any }: Query): Match[] {
  if (!zset || !center || !area) return [];
  const matches = searchArea(zset, center, area, any ? count : Infinity);
  return direction ? sortedSlice(matches, (a, b) => direction * (a.meters - b.meters), 0, count) : matches;
}

export function search(client: Client, args: Bytes[], syntax: Syntax): Reply {
  const zset = client.db.read(args[syntax.form === 'options' && syntax.writes ? 2 : 1], SortedSet);
  const query = parseQuery(args, zset, syntax);
  const matches = findMatches(zset, query);
  const metersPerUnit = query.area?.metersPerUnit ?? 1;
  if (query.destination !== undefined) {
    const entries = matches.map(
      ({ member, meters, score }) => [member, query.storesDistance ? meters / metersPerUnit : score] as const,
    );
    const event = syntax.form === 'options' ? 'geosearchstore' : 'georadiusstore';
    return storeResult(client, query.destination, SortedSet.from(entries, client.server.config), event);
  }
  return matches.map((match) => {
    const fields: Reply[] = [match.member];
    if (query.withDistance) fields.push(formatDistance(match.meters / metersPerUnit));
    if (query.withHash) fields.push(Math.trunc(match.score));
    if (query.withPosition) fields.push(positionReply(match));
    return fields.length > 1 ? fields : match.member;
  });
}
