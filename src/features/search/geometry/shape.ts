import type { Bytes } from '../../../protocol/reply';
import { fail } from '../arguments';
import { edgesCross, INSIDE, isOnEdge, locateInRing, ON_EDGE, OUTSIDE, PLANE, type Surface } from './surface';
import { parseWkt, type Point, type Rings } from './wkt';

type Edge = readonly [Point, Point];

/** Checking a polygon takes the square of this. */
const MAX_POINTS = 5000;

const { max, min } = Math;

/** A point or a polygon. */
export class Shape {
  readonly isPoint: boolean;
  private readonly edges: Edge[];
  /** From west to east. Where that is not plain, as across the date line, it is everywhere. */
  private readonly span: readonly [west: number, east: number];

  constructor(
    private readonly rings: Rings,
    private readonly surface: Surface,
  ) {
    this.isPoint = rings[0].length === 1;
    this.edges = rings.flatMap((ring) => ring.slice(1).map((point, i): Edge => [ring[i], point]));
    const xs = rings[0].map(([x]) => x);
    const [west, east] = [min(...xs), max(...xs)];
    const isPlain = surface === PLANE || (east - west < 180 && west > -180 && east < 180);
    this.span = isPlain ? [west, east] : [-Infinity, Infinity];
  }

  static parse(text: Bytes, surface: Surface): Shape {
    const rings = parseWkt(text);
    if (rings.flat().length > MAX_POINTS) fail(`redis-double supports polygons of up to ${MAX_POINTS} points`);
    const shape = new Shape(rings, surface);
    const flaw = shape.isPoint ? undefined : shape.findFlaw();
    return flaw ? fail(`invalid geometry: ${flaw}`) : shape;
  }

  intersects(other: Shape): boolean {
    if (this.isFarFrom(other)) return false;
    const reaches = (a: Shape, b: Shape): boolean => a.rings.some((ring) => ring.some((p) => b.locate(p) !== OUTSIDE));
    return reaches(this, other) || reaches(other, this) || this.crosses(other);
  }

  /** A point on the outline is not within a polygon, and nothing is within a point. */
  isWithin(other: Shape): boolean {
    if (other.isPoint || this.isFarFrom(other)) return false;
    if (this.isPoint) return other.locate(this.rings[0][0]) === INSIDE;
    const samples = this.samplesAgainst(other);
    if (samples.some((p) => other.locate(p) === OUTSIDE) || this.crosses(other)) return false;
    const fills = (hole: Rings[number]): boolean =>
      samples.every((p) => locateInRing(this.surface, hole, p) === ON_EDGE);
    return !other.rings.slice(1).some(fills) && other.samplesAgainst(this).every((p) => this.locate(p) !== INSIDE);
  }

  private isFarFrom({ span }: Shape): boolean {
    return span[0] > this.span[1] || span[1] < this.span[0];
  }

  private locate(p: Point): number {
    const [outline, ...holes] = this.rings;
    if (this.isPoint) return outline[0][0] === p[0] && outline[0][1] === p[1] ? ON_EDGE : OUTSIDE;
    return (
      min(locateInRing(this.surface, outline, p), ...holes.map((hole) => -locateInRing(this.surface, hole, p))) + 0
    );
  }

  private crosses(other: Shape): boolean {
    return this.edges.some(([a, b]) => other.edges.some(([c, d]) => edgesCross(this.surface, a, b, c, d)));
  }

  /** A point of each stretch of the boundary, when it is cut wherever a corner of the other shape touches it. */
  private samplesAgainst(other: Shape): Point[] {
    const { surface } = this;
    return this.edges.flatMap(([a, b]) => {
      const along = (p: Point): number => Math.abs(surface.east(p, a) || p[1] - a[1]);
      const cuts = other.edges.map(([corner]) => corner).filter((corner) => isOnEdge(surface, a, b, corner));
      const stops = [a, ...cuts.sort((p, q) => along(p) - along(q)), b];
      return [a, ...stops.slice(1).map((stop, i) => surface.middle(stops[i], stop))];
    });
  }

  private findFlaw(): string | undefined {
    const { surface, rings, edges } = this;
    for (const ring of rings) {
      const corners = ring.slice(1);
      const turnsBack = (p: Point, i: number): boolean => {
        const next = corners[(i + 1) % corners.length];
        return isOnEdge(surface, ring[i], p, next) || isOnEdge(surface, p, next, ring[i]);
      };
      if (corners.some(turnsBack)) return 'Geometry has spikes';
      const twiceArea = corners.reduce((sum, p, i) => sum + surface.east(p, ring[i]) * (p[1] + ring[i][1]), 0);
      if (twiceArea === 0) return 'Geometry has wrong orientation';
    }
    const touchesItself = (ring: Rings[number]): boolean =>
      ring.slice(1).some((p) => ring.slice(1).filter((b, i) => isOnEdge(surface, ring[i], b, p)).length > 2);
    const crossesLater = ([a, b]: Edge, i: number): boolean =>
      edges.some(([c, d], j) => j > i && edgesCross(surface, a, b, c, d));
    if (edges.some(crossesLater) || rings.some(touchesItself)) return 'Geometry has invalid self-intersections';
    const isStray = (p: Point): boolean => locateInRing(surface, rings[0], p) === OUTSIDE;
    return rings.slice(1).flat().some(isStray)
      ? 'Geometry has interior rings defined outside the outer boundary'
      : undefined;
  }
}
