import { cellAt, cellCode, decodePosition, FULL_DEPTH, southEdge, westEdge, type Cell, type Position } from './index';
import { distanceBetween, distanceNorthSouth, EARTH_RADIUS, RADIANS_PER_DEGREE } from './distance';
import type { Bytes } from '../../protocol/reply';
import type { SortedSet } from '../sorted-set';

const { abs, cos, max, min, sqrt } = Math;

/** Half the equator on the Mercator projection, in meters. */
const HALF_MAP_WIDTH = 20037726.37;

/** How many entries are read at a time, so that a search for a few stops soon. */
const BATCH = 64;

/** The cell of the center and then its neighbours, as steps east and north, in the order of Redis's unsorted replies. */
// prettier-ignore
const NEIGHBOURHOOD = [[0, 0], [0, 1], [0, -1], [1, 0], [-1, 0], [1, 1], [-1, 1], [1, -1], [-1, -1]];

/** A circle or a box, by how far it reaches from its center in meters. */
export interface Shape {
  readonly isBox: boolean;
  readonly halfWidth: number;
  readonly halfHeight: number;
}

export interface Match extends Position {
  readonly member: Bytes;
  readonly score: number;
  readonly meters: number;
}

interface Bounds {
  readonly west: number;
  readonly east: number;
  readonly south: number;
  readonly north: number;
}

function boundsOfShape({ longitude, latitude }: Position, { halfWidth, halfHeight }: Shape): Bounds {
  const rise = halfHeight / EARTH_RADIUS / RADIANS_PER_DEGREE;
  const widestLatitude = latitude < 0 ? latitude - rise : latitude + rise;
  const reach = halfWidth / EARTH_RADIUS / cos(widestLatitude * RADIANS_PER_DEGREE) / RADIANS_PER_DEGREE;
  return { west: longitude - reach, east: longitude + reach, south: latitude - rise, north: latitude + rise };
}

function boundsOfCell({ column, row, depth }: Cell): Bounds {
  return {
    west: westEdge(column, depth),
    east: westEdge(column + 1, depth),
    south: southEdge(row, depth),
    north: southEdge(row + 1, depth),
  };
}

/** The grid wraps around on both axes. */
function neighbour({ column, row, depth }: Cell, east: number, north: number): Cell {
  const mask = (1 << depth) - 1;
  return { column: east === 0 ? column : (column + east) & mask, row: north === 0 ? row : (row + north) & mask, depth };
}

/** A depth at which cells are about as large as the shape. They narrow toward the poles. */
function estimateDepth(latitude: number, { isBox, halfWidth, halfHeight }: Shape): number {
  let reach = isBox ? sqrt(halfWidth * halfWidth + halfHeight * halfHeight) : halfWidth;
  if (reach === 0) return FULL_DEPTH;
  let depth = abs(latitude) > 80 ? -3 : abs(latitude) > 66 ? -2 : -1;
  for (; reach < HALF_MAP_WIDTH; reach *= 2) depth++;
  return min(max(depth, 1), FULL_DEPTH);
}

function coveringCells(center: Position, shape: Shape): Cell[] {
  const wanted = boundsOfShape(center, shape);
  let middle = cellAt(center, estimateDepth(center.latitude, shape));
  const northEast = boundsOfCell(neighbour(middle, 1, 1));
  const southWest = boundsOfCell(neighbour(middle, -1, -1));
  const fallsShort =
    northEast.north < wanted.north ||
    northEast.east < wanted.east ||
    southWest.south > wanted.south ||
    southWest.west > wanted.west;
  if (fallsShort && middle.depth > 1) middle = cellAt(center, middle.depth - 1);

  const own = boundsOfCell(middle);
  const isNeedless = ([east, north]: number[]): boolean =>
    (north < 0 && own.south < wanted.south) ||
    (north > 0 && own.north > wanted.north) ||
    (east < 0 && own.west < wanted.west) ||
    (east > 0 && own.east > wanted.east);
  return NEIGHBOURHOOD.filter((step) => middle.depth === 1 || !isNeedless(step)).map(([east, north]) =>
    neighbour(middle, east, north),
  );
}

/** Undefined if the point is outside the shape. */
function distanceWithin(center: Position, shape: Shape, point: Position): number | undefined {
  if (!shape.isBox) {
    const meters = distanceBetween(center, point);
    return meters > shape.halfWidth ? undefined : meters;
  }
  if (distanceNorthSouth(point, center) > shape.halfHeight) return undefined;
  if (distanceBetween(point, { longitude: center.longitude, latitude: point.latitude }) > shape.halfWidth)
    return undefined;
  return distanceBetween(center, point);
}

/** Up to `limit` members that lie within the shape, in the order in which Redis comes upon them. */
export function searchArea(zset: SortedSet, center: Position, shape: Shape, limit: number): Match[] {
  const matches: Match[] = [];
  const consider = (member: Bytes, score: number): void => {
    const point = decodePosition(score);
    const meters = distanceWithin(center, shape, point);
    if (meters === undefined || matches.length === limit) return;
    matches.push({ member, score, meters, longitude: point.longitude, latitude: point.latitude });
  };
  const searched = new Set<number>();
  for (const cell of coveringCells(center, shape)) {
    const code = cellCode(cell);
    if (searched.has(code)) continue;
    searched.add(code);
    const scoresPerCell = 4 ** (FULL_DEPTH - cell.depth);
    const end = zset.countWhile((_, score) => score < (code + 1) * scoresPerCell);
    let rank = zset.countWhile((_, score) => score < code * scoresPerCell);
    for (; rank < end && matches.length < limit; rank += BATCH) zset.visitRange(rank, min(rank + BATCH, end), consider);
  }
  return matches;
}
