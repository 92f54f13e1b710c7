import { INT32_MAX, parseInt64 } from '../../../data/integer';
import { Behaviour } from '../../../kernel/behaviour';
import type { Client } from '../../../kernel/client';
import { cString, float, integer, integerBetween } from '../../../kernel/commands/arguments';
import { error, syntaxError } from '../../../kernel/commands/errors';
import { declareOptions, exclusive, flag, lastOf, value, values } from '../../../kernel/commands/options';
import type { Bytes } from '../../../protocol/reply';
import type { SortedSet } from '../../sorted-set/sorted-set';
import type { Position } from '../geohash';
import { centerOf, polygonOf } from '../polygon';
import type { Shape } from '../search';
import { parsePosition, parseUnit, positionOf } from './values';

/** How a search command is spelled. */
export interface Syntax {
  /** What follows the key: a position and a radius, a member and a radius, or only options. */
  readonly form: 'position' | 'member' | 'options';
  readonly writes: boolean;
}

type Source = SortedSet | undefined;
type Area = Shape & { readonly metersPerUnit: number };

export interface Query {
  /** These two are missing only if the key is. */
  center?: Position;
  area?: Area;
  /** 1 for the nearest first, -1 for the farthest. */
  direction?: 1 | -1;
  count: number;
  any: boolean;
  withDistance: boolean;
  withHash: boolean;
  withPosition: boolean;
  destination?: Bytes;
  storesDistance: boolean;
}

function parseCircle([radiusArg, unit]: Bytes[]): Area {
  const radius = float(radiusArg, 'need numeric radius');
  if (radius < 0) throw error('radius cannot be negative');
  const metersPerUnit = parseUnit(unit);
  return { isBox: false, halfWidth: radius * metersPerUnit, halfHeight: radius * metersPerUnit, metersPerUnit };
}

function parseBox([widthArg, heightArg, unit]: Bytes[]): Area {
  const width = float(widthArg, 'need numeric width');
  const height = float(heightArg, 'need numeric height');
  if (width < 0 || height < 0) throw error('height or width cannot be negative');
  const metersPerUnit = parseUnit(unit);
  return {
    isBox: true,
    halfWidth: (width / 2) * metersPerUnit,
    halfHeight: (height / 2) * metersPerUnit,
    metersPerUnit,
  };
}

const MIN_VERTICES = 3;

/** The count, and the coordinates if it is right. */
function polygonLength(args: Bytes[], first: number): number {
  if (first + 2 > args.length) return 2;
  const length = 1 + 2 * Number(parseInt64(args[first]) ?? 0);
  return length > 2 * MIN_VERTICES && first + length <= args.length ? length : 1;
}

function parsePolygon([count, ...words]: Bytes[]): Area {
  const length = integerBetween(count, -INT32_MAX - 1, INT32_MAX, 'invalid number of vertices');
  if (words.length === 0) throw error(`GEOSEARCH BYPOLYGON must have at least ${MIN_VERTICES} vertices`);
  const vertices = Array.from({ length }, (_, i) => parsePosition(words[2 * i], words[2 * i + 1]));
  return { ...polygonOf(vertices), metersPerUnit: 1 };
}

/** The error for a search from a member that the key lacks. */
export const NO_SUCH_MEMBER = new Behaviour<(member: Bytes) => string>(() => 'could not decode requested zset member');

function parseMember({ server }: Client, member: Bytes, zset: Source): Position | undefined {
  const position = positionOf(zset, member);
  if (zset && !position) throw error(NO_SUCH_MEMBER.in(server)(member));
  return position;
}

function parseCount(arg: Bytes): number {
  const count = integer(arg);
  if (count <= 0) throw error('COUNT must be > 0');
  return count;
}

const COMMON = {
  withdist: flag(),
  withhash: flag(),
  withcoord: flag(),
  any: flag(),
  order: lastOf({ asc: flag(), desc: flag() }),
  count: value(parseCount),
};
const RADIUS_RO_OPTIONS = declareOptions(COMMON);
const RADIUS_OPTIONS = declareOptions({
  ...COMMON,
  target: lastOf({
    store: value((destination) => ({ destination, storesDistance: false })),
    storedist: value((destination) => ({ destination, storesDistance: true })),
  }),
});

const SEARCHING = {
  ...COMMON,
  origin: exclusive({
    frommember: values(1, ([member], client, zset: Source) => ({ center: parseMember(client, member, zset) })),
    fromlonlat: values(2, ([longitude, latitude]) => ({ center: parsePosition(longitude, latitude) })),
  }),
  area: exclusive({
    byradius: values(2, parseCircle),
    bybox: values(3, parseBox),
    bypolygon: values(polygonLength, parsePolygon, { since: 'valkey-9.0' }),
  }),
};
const SEARCH_OPTIONS = declareOptions(SEARCHING);
const SEARCH_STORE_OPTIONS = declareOptions({ ...SEARCHING, storedist: flag() });

function toQuery(options: ReturnType<typeof RADIUS_RO_OPTIONS.parse>, center?: Position, area?: Area): Query {
  const { order, count = Infinity, any = false, withdist = false, withhash = false, withcoord = false } = options;
  return {
    center,
    area,
    direction: order && (order === 'asc' ? 1 : -1),
    count,
    any,
    withDistance: withdist,
    withHash: withhash,
    withPosition: withcoord,
    destination: undefined,
    storesDistance: false,
  };
}

function checkStorable({ destination, withDistance, withHash, withPosition }: Query, subject: string): void {
  if (destination !== undefined && (withDistance || withHash || withPosition)) {
    throw error(`${subject} is not compatible with WITHDIST, WITHHASH and WITHCOORD options`);
  }
}

function readRadiusSyntax(client: Client, args: Bytes[], zset: Source, { form, writes }: Syntax): Query {
  const center = form === 'member' ? parseMember(client, args[2], zset) : parsePosition(args[2], args[3]);
  const start = form === 'member' ? 5 : 6;
  const area = center && parseCircle(args.slice(start - 2, start));
  const parser: typeof RADIUS_OPTIONS = writes ? RADIUS_OPTIONS : RADIUS_RO_OPTIONS;
  const options = parser.parse(client, args, start);
  const query = Object.assign(toQuery(options, center, area), options.target);
  checkStorable(query, 'STORE option in GEORADIUS');
  return query;
}

function readSearchSyntax(client: Client, args: Bytes[], zset: Source, { writes }: Syntax): Query {
  const parser: typeof SEARCH_STORE_OPTIONS = writes ? SEARCH_STORE_OPTIONS : SEARCH_OPTIONS;
  const options = parser.parse(client, args, writes ? 3 : 2, zset);
  const { origin, area, storedist = false } = options;
  if (origin && area?.vertices) throw syntaxError();
  const query = toQuery(options, area?.vertices ? centerOf(area.vertices) : origin?.center, area);
  if (writes) query.destination = args[1];
  query.storesDistance = storedist;
  checkStorable(query, 'GEOSEARCHSTORE');
  if (!origin && !area?.vertices)
    throw error(`exactly one of FROMMEMBER or FROMLONLAT can be specified for ${cString(args[0])}`);
  if (!query.area) throw error(`exactly one of BYRADIUS and BYBOX can be specified for ${cString(args[0])}`);
  return query;
}

export function parseQuery(client: Client, args: Bytes[], zset: Source, syntax: Syntax): Query {
  const query = (syntax.form === 'options' ? readSearchSyntax : readRadiusSyntax)(client, args, zset, syntax);
  if (query.any && query.count === Infinity) throw error('the ANY argument requires COUNT argument');
  if (!query.any && query.count !== Infinity) query.direction ??= 1;
  return query;
}
