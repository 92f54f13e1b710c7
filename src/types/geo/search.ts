import type { Bytes } from '../../protocol/reply';
import type { SortedSet } from '../sorted-set/sorted-set';
import { cellsToSearch, Shape } from './cover';
import { distanceBetween, distanceNorthSouth } from './distance';
import { cellCode, decodePosition, FULL_DEPTH, type Position } from './geohash';
import { isInPolygon } from './polygon';

export type { Shape };

export interface Match extends Position {
  readonly member: Bytes;
  readonly score: number;
  readonly meters: number;
}

/** A box's width is measured at the latitude of the position. */
function isInBox(center: Position, { halfWidth, halfHeight }: Shape, position: Position): boolean {
  const abreast = { longitude: center.longitude, latitude: position.latitude };
  return !(distanceNorthSouth(position, center) > halfHeight || distanceBetween(position, abreast) > halfWidth);
}

/** Up to `limit` members that lie within the shape: cell by cell, and by score within each. */
export function searchArea(zset: SortedSet, center: Position, shape: Shape, limit: number): Match[] {
  const matches: Match[] = [];
  const consider = (member: Bytes, score: number): void => {
    const position = decodePosition(score);
    if (shape.isBox && !isInBox(center, shape, position)) return;
    if (shape.vertices && !isInPolygon(shape.vertices, position)) return;
    const meters = distanceBetween(center, position);
    if (!shape.isBox && !shape.vertices && meters > shape.halfWidth) return;
    matches.push({ member, score, meters, longitude: position.longitude, latitude: position.latitude });
  };
  for (const cell of cellsToSearch(center, shape)) {
    const scoresPerCell = 4 ** (FULL_DEPTH - cell.depth);
    const rankOf = (code: number): number => zset.countWhile((_, score) => score < code * scoresPerCell);
    const code = cellCode(cell);
    // No more are read at once than could all be wanted.
    for (let rank = rankOf(code), end = rankOf(code + 1); rank < end && matches.length < limit;) {
      const next = Math.min(end, rank + limit - matches.length);
      zset.visitRange(rank, next, consider);
      rank = next;
    }
  }
  return matches;
}
