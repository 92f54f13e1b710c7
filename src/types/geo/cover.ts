// An unsorted search, and any with COUNT … ANY, shows which cells a real server reads and in what order. The figures
// here are where that order is seen to change, found by bisection.
import { EARTH_RADIUS, RADIANS_PER_DEGREE } from './distance';
import { cellAt, FULL_DEPTH, isOnMap, southEdge, westEdge, type Cell, type Position } from './geohash';
import { boundsOf } from './polygon';

/** A circle, a box or a polygon, by how far it reaches from its center in meters. */
export interface Shape {
  readonly isBox: boolean;
  readonly halfWidth: number;
  readonly halfHeight: number;
  readonly vertices?: readonly Position[];
}

/** The grid is one step finer each time that a shape's reach halves from this, about half of the equator. */
const WIDEST_REACH = 20_037_726.37;
/** Past each of these latitudes it is one step coarser. */
const POLAR_LATITUDES = [66, 80];
const NEAR_EDGE = 85;

/** Steps east and north from the center's cell, in the order of their members in a reply. */
const STEPS = [
  [0, 0],
  [0, 1],
  [0, -1],
  [1, 0],
  [-1, 0],
  [1, 1],
  [-1, 1],
  [1, -1],
  [-1, -1],
];

/** A shape's least and greatest degrees along one axis. */
export type Extent = readonly [least: number, greatest: number];

function extentsOf({ longitude, latitude }: Position, shape: Shape): [across: Extent, along: Extent] {
  const height = shape.halfHeight / EARTH_RADIUS / RADIANS_PER_DEGREE;
  const narrowing = Math.cos((Math.abs(latitude) + height) * RADIANS_PER_DEGREE);
  const width = shape.halfWidth / EARTH_RADIUS / narrowing / RADIANS_PER_DEGREE;
  return [
    [longitude - width, longitude + width],
    [latitude - height, latitude + height],
  ];
}

function usualDepth({ latitude }: Position, { isBox, halfWidth, halfHeight }: Shape): number {
  const reach = isBox ? Math.sqrt(halfWidth ** 2 + halfHeight ** 2) : halfWidth;
  const coarsening = POLAR_LATITUDES.filter((limit) => Math.abs(latitude) > limit).length;
  let depth = FULL_DEPTH;
  while (depth > 1 && reach * 2 ** (depth + coarsening) >= WIDEST_REACH) depth--;
  return depth;
}

/** Along either axis, a step off the map comes back in at the other side. */
const move = (index: number, step: number, depth: number): number =>
  step === 0 ? index : (index + step) & (2 ** depth - 1);

/** The center's cell and those of its neighbours that the shape may reach. */
export function cellsToSearch(center: Position, shape: Shape): Cell[] {
  // The center of a polygon can lie past the map's edge, in no cell.
  if (!isOnMap(center)) return cellsToSearch({ ...center, latitude: Math.sign(center.latitude) * NEAR_EDGE }, shape);
  const [[west, east], [south, north]] = shape.vertices ? boundsOf(shape.vertices) : extentsOf(center, shape);
  const fitsAround = ({ column, row, depth }: Cell): boolean =>
    westEdge(move(column, -1, depth), depth) <= west &&
    westEdge(move(column, 1, depth) + 1, depth) >= east &&
    southEdge(move(row, -1, depth), depth) <= south &&
    southEdge(move(row, 1, depth) + 1, depth) >= north;
  const usual = cellAt(center, usualDepth(center, shape));
  const { column, row, depth } = usual.depth === 1 || fitsAround(usual) ? usual : cellAt(center, usual.depth - 1);

  const reachesColumn = [west <= westEdge(column, depth), true, east >= westEdge(column + 1, depth)];
  const reachesRow = [south <= southEdge(row, depth), true, north >= southEdge(row + 1, depth)];
  return STEPS.filter(([x, y]) => depth === 1 || (reachesColumn[x + 1] && reachesRow[y + 1]))
    .map(([x, y]) => ({ column: move(column, x, depth), row: move(row, y, depth), depth }))
    .filter(
      (cell, i, cells) => cells.findIndex((other) => other.column === cell.column && other.row === cell.row) === i,
    );
}
