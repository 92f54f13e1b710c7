import type { Extent, Shape } from './cover';
import { distanceBetween, RADIANS_PER_DEGREE } from './distance';
import type { Position } from './geohash';

const { atan2, cos, sin, sqrt, max, min } = Math;

export function boundsOf(vertices: readonly Position[]): [across: Extent, along: Extent] {
  const extent = (axis: keyof Position): Extent => [
    vertices.reduce((least, vertex) => min(least, vertex[axis]), Infinity),
    vertices.reduce((greatest, vertex) => max(greatest, vertex[axis]), -Infinity),
  ];
  return [extent('longitude'), extent('latitude')];
}

/** The mean of the vertices as points in space, which distances are measured from. */
export function centerOf(vertices: readonly Position[]): Position {
  const mean = (part: (longitude: number, latitude: number) => number): number =>
    vertices.reduce(
      (sum, { longitude, latitude }) => sum + part(longitude * RADIANS_PER_DEGREE, latitude * RADIANS_PER_DEGREE),
      0,
    ) / vertices.length;
  const x = mean((longitude, latitude) => cos(latitude) * cos(longitude));
  const y = mean((longitude, latitude) => cos(latitude) * sin(longitude));
  const z = mean((_, latitude) => sin(latitude));
  return { longitude: atan2(y, x) / RADIANS_PER_DEGREE, latitude: atan2(z, sqrt(x * x + y * y)) / RADIANS_PER_DEGREE };
}

/** It reaches as far as the farthest corner of its bounds. */
export function polygonOf(vertices: readonly Position[]): Shape {
  const center = centerOf(vertices);
  const [across, along] = boundsOf(vertices);
  const reach = max(
    ...across.flatMap((longitude) => along.map((latitude) => distanceBetween({ longitude, latitude }, center))),
  );
  return { isBox: false, halfWidth: reach, halfHeight: reach, vertices };
}

/** By the even-odd rule on a flat map: a line due east from inside crosses an odd number of edges. */
export function isInPolygon(vertices: readonly Position[], { longitude, latitude }: Position): boolean {
  const crossed = vertices.filter((from, i) => {
    const to = vertices.at(i - 1) as Position;
    if (from.latitude > latitude === to.latitude > latitude) return false;
    return (
      longitude <
      ((to.longitude - from.longitude) * (latitude - from.latitude)) / (to.latitude - from.latitude) + from.longitude
    );
  });
  return crossed.length % 2 === 1;
}
