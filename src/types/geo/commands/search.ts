import { sortedSlice } from '../../../data/partial-sort';
import type { Client } from '../../../kernel/client';
import type { Bytes, Reply } from '../../../protocol/reply';
import { storeResult } from '../../sorted-set/commands/shared';
import { SortedSet, type Entry } from '../../sorted-set/sorted-set';
import { distanceBetween } from '../distance';
import { CORRECTLY_ROUNDED } from '../math';
import { searchArea, type Match } from '../search';
import { parseQuery, type Query, type Syntax } from './query';
import { formatDistance, positionReply } from './values';

type Located = Query & Required<Pick<Query, 'center' | 'area'>>;

const isLocated = (query: Query): query is Located => query.center !== undefined && query.area !== undefined;

function mapMatches<T>(zset: SortedSet | undefined, query: Query, convert: (match: Match, query: Located) => T): T[] {
  if (!zset || !isLocated(query)) return [];
  const { center, area, direction, count, any } = query;
  const found = searchArea(zset, center, area, any ? count : Infinity);
  const matches = direction ? sortedSlice(found, (a, b) => direction * (a.meters - b.meters), 0, count) : found;
  return matches.map((match) => convert(match, query));
}

function toReply(match: Match, query: Located): Reply {
  const fields: Reply[] = [match.member];
  if (query.withDistance) fields.push(formatDistance(match.meters / query.area.metersPerUnit));
  if (query.withHash) fields.push(Math.trunc(match.score));
  if (query.withPosition) fields.push(positionReply(match));
  return fields.length > 1 ? fields : match.member;
}

/** A stored distance shows every digit, so it is measured again with more care. */
function toEntry(match: Match, { center, area, storesDistance }: Located): Entry {
  return [
    match.member,
    storesDistance ? distanceBetween(center, match, CORRECTLY_ROUNDED) / area.metersPerUnit : match.score,
  ];
}

export function search(client: Client, args: Bytes[], syntax: Syntax): Reply {
  const zset = client.db.read(args[syntax.form === 'options' && syntax.writes ? 2 : 1], SortedSet);
  const query = parseQuery(client, args, zset, syntax);
  if (query.destination === undefined) return mapMatches(zset, query, toReply);
  const result = mapMatches(zset, query, toEntry);
  return storeResult(
    client,
    query.destination,
    result,
    syntax.form === 'options' ? 'geosearchstore' : 'georadiusstore',
  );
}
