import type { Position } from './geohash';
import { multiplyAdd, type Trigonometry } from './math';

const { abs, sqrt } = Math;
const NATIVE: Trigonometry = Math;

/** In meters. */
export const EARTH_RADIUS = 6372797.560856;
export const RADIANS_PER_DEGREE = Math.PI / 180;
export const METERS_PER_UNIT: ReadonlyMap<string, number> = new Map(
  Object.entries({ m: 1, km: 1000, ft: 0.3048, mi: 1609.34 }),
);

let keepsResidue = true;

/** Runs an action as a version does that finds a place no distance from itself, however its processor rounds. */
export function withoutResidue<T>(action: () => T): T {
  keepsResidue = false;
  try {
    return action();
  } finally {
    keepsResidue = true;
  }
}

const radiansBetween = (from: number, to: number): number =>
  multiplyAdd(-from, RADIANS_PER_DEGREE, to * RADIANS_PER_DEGREE);

export function distanceNorthSouth(from: Position, to: Position): number {
  return EARTH_RADIUS * abs(radiansBetween(from.latitude, to.latitude));
}

/** Meters along a great circle, by the haversine formula. */
export function distanceBetween(from: Position, to: Position, { sin, cos, asin } = NATIVE): number {
  if (!keepsResidue && from.longitude === to.longitude && from.latitude === to.latitude) return 0;
  const across = sin(radiansBetween(from.longitude, to.longitude) / 2);
  if (across === 0) return distanceNorthSouth(from, to);
  const fromLatitude = from.latitude * RADIANS_PER_DEGREE;
  const toLatitude = to.latitude * RADIANS_PER_DEGREE;
  const along = sin((toLatitude - fromLatitude) / 2);
  const narrowing = cos(fromLatitude) * cos(toLatitude);
  return 2 * EARTH_RADIUS * asin(sqrt(multiplyAdd(along, along, narrowing * across * across)));
}
