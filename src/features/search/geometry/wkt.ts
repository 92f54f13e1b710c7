import { parseLenientDouble } from '../../../data/float';
import type { Bytes } from '../../../protocol/reply';
import { fail } from '../arguments';

export type Point = readonly [x: number, y: number];

/** It ends with the point that it began with. */
export type Ring = readonly Point[];

/** A polygon's outline and then its holes. A point is one ring of one point. */
export type Rings = readonly Ring[];

export const isSamePoint = (a: Point, b: Point): boolean => a[0] === b[0] && a[1] === b[1];

/** Reads a POINT or a POLYGON in well-known text, with the errors that Redis gives. */
export function parseWkt(text: Bytes): Rings {
  if (!/^(POI|POL)/.test(text)) fail('unknown geometry type');
  const tokens = text.match(/[(),]|[^\s(),]+/g) ?? [];
  let at = 1;
  const complain = (what: string): never =>
    fail(`${what}${at < tokens.length ? ` at '${tokens[at]}'` : ''} in '${text.slice(0, 100)}'`);
  const take = (token: string): boolean => tokens[at] === token && ++at > 0;
  const expect = (token: string): unknown => take(token) || complain(`Expected '${token}'`);
  const coordinate = (): number => {
    if (at === tokens.length || tokens[at] === ',' || tokens[at] === ')') return 0;
    const value = parseLenientDouble(tokens[at]);
    if (value === undefined) return complain('bad lexical cast: source type value could not be interpreted as target');
    at++;
    return value;
  };
  const point = (): Point => [coordinate(), coordinate()];
  const listOf = <T>(read: () => T): T[] => {
    const items: T[] = [];
    for (expect('('); at < tokens.length && tokens[at] !== ')'; take(',')) items.push(read());
    expect(')');
    return items;
  };
  const ring = (): Ring => {
    const points = listOf(point).filter((one, i, all) => i === 0 || !isSamePoint(one, all[i - 1]));
    return points.length < 3 || isSamePoint(points[0], points[points.length - 1]) ? points : [...points, points[0]];
  };

  const kind = text.startsWith('POI') ? 'POINT' : 'POLYGON';
  if (tokens[0]?.toUpperCase() !== kind) fail(`Should start with '${kind}' in '${text.slice(0, 100)}'`);
  let rings: Rings;
  if (kind === 'POINT') {
    expect('(');
    rings = [[point()]];
    expect(')');
  } else {
    rings = listOf(ring);
  }
  if (at < tokens.length) complain('Too many tokens');
  if (kind === 'POLYGON' && (rings.length === 0 || rings.some(({ length }) => length < 4))) {
    fail('invalid geometry: Geometry has too few points');
  }
  return rings;
}
