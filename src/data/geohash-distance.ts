import type { Position } from './geohash';

const { abs, asin, cos, sin, sqrt } = Math;

/** In meters. */
export const EARTH_RADIUS = 6372797.560856;
export const RADIANS_PER_DEGREE = Math.PI / 180;

const radiansBetween = (from: number, to: number): number => to * RADIANS_PER_DEGREE - from * RADIANS_PER_DEGREE;

export function distanceNorthSouth(from: Position, to: Position): number {
  return EARTH_RADIUS * abs(radiansBetween(from.latitude, to.latitude));
}

/** Meters along a great circle, by the haversine formula. */
export function distanceBetween(from: Position, to: Position): number {
  const across = sin(radiansBetween(from.longitude, to.longitude) / 2);
  if (across === 0) return distanceNorthSouth(from, to);
  const along = sin(radiansBetween(from.latitude, to.latitude) / 2);
  const narrowing = cos(from.latitude * RADIANS_PER_DEGREE) * cos(to.latitude * RADIANS_PER_DEGREE);
  return 2 * EARTH_RADIUS * asin(sqrt(along * along + narrowing * across * across));
}
