import { RADIANS_PER_DEGREE } from '../../../types/geo/distance';
import { isSamePoint, type Point, type Ring } from './wkt';

const { abs, atan2, cos, hypot, round, sin } = Math;

/** What is smaller than this, beside the sizes in hand, is rounding. */
const TOLERANCE = 1e-12;

export const OUTSIDE = -1;
export const ON_EDGE = 0;
export const INSIDE = 1;

/** Where shapes lie: it decides what a straight line is. */
export interface Surface {
  /** 1 if `p` is to the left of the line from `a` to `b`, -1 if it is to the right, and 0 if it is on it. */
  side(a: Point, b: Point, p: Point): number;
  /** How far `p` is to the east of `origin`. */
  east(p: Point, origin: Point): number;
  middle(a: Point, b: Point): Point;
}

const signBeyond = (value: number, noise: number): number => (abs(value) <= noise ? 0 : value > 0 ? 1 : -1);

export const PLANE: Surface = {
  side(a, b, p) {
    const [left, right] = [(b[0] - a[0]) * (p[1] - a[1]), (b[1] - a[1]) * (p[0] - a[0])];
    return signBeyond(left - right, TOLERANCE * (abs(left) + abs(right)));
  },
  east: (p, origin) => p[0] - origin[0],
  middle: (a, b) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2],
};

function direction([longitude, latitude]: Point): number[] {
  const [around, up] = [longitude * RADIANS_PER_DEGREE, latitude * RADIANS_PER_DEGREE];
  return [cos(up) * cos(around), cos(up) * sin(around), sin(up)];
}

/** Edges are arcs of great circles. */
export const SPHERE: Surface = {
  side(a, b, p) {
    const origin = direction(a);
    const [u, v] = [b, p].map((point) => direction(point).map((part, i) => part - origin[i]));
    const normal = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
    const volume = normal[0] * origin[0] + normal[1] * origin[1] + normal[2] * origin[2];
    return signBeyond(volume, (TOLERANCE / 100) * (hypot(...u) + hypot(...v)));
  },
  east: (p, origin) => p[0] - origin[0] - 360 * round((p[0] - origin[0]) / 360),
  middle(a, b) {
    if (a[0] === b[0]) return PLANE.middle(a, b);
    const other = direction(b);
    const [x, y, z] = direction(a).map((part, i) => part + other[i]);
    return [atan2(y, x) / RADIANS_PER_DEGREE, atan2(z, hypot(x, y)) / RADIANS_PER_DEGREE];
  },
};

export function isOnEdge(surface: Surface, a: Point, b: Point, p: Point): boolean {
  if (isSamePoint(p, a) || isSamePoint(p, b)) return true;
  const width = surface.east(b, a);
  const share = width === 0 ? (p[1] - a[1]) / (b[1] - a[1]) : surface.east(p, a) / width;
  return share >= 0 && share <= 1 && surface.side(a, b, p) === 0;
}

/** Whether two edges pass through each other, rather than touch. */
export function edgesCross(surface: Surface, a: Point, b: Point, c: Point, d: Point): boolean {
  const turn = surface.side(a, b, d);
  return (
    turn !== 0 && surface.side(a, b, c) === -turn && surface.side(c, d, a) === turn && surface.side(c, d, b) === -turn
  );
}

/** Counts the edges that pass north of the point. */
export function locateInRing(surface: Surface, ring: Ring, p: Point): number {
  let place = OUTSIDE;
  for (let i = 1; i < ring.length; i++) {
    const [a, b] = [ring[i - 1], ring[i]];
    if (isOnEdge(surface, a, b, p)) return ON_EDGE;
    const [from, to] = [surface.east(a, p), surface.east(b, p)];
    const passes = from <= 0 !== to <= 0 && to > from === surface.east(b, a) > 0;
    if (passes && surface.side(a, b, p) === (to > from ? -1 : 1)) place = -place;
  }
  return place;
}
