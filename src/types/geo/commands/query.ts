import type { Client } from '../../../kernel/client';
import { cString, float, integer } from '../../../kernel/commands/arguments';
import { error } from '../../../kernel/commands/errors';
import { declareOptions, exclusive, flag, lastOf, value, values } from '../../../kernel/commands/options';
import type { Bytes } from '../../../protocol/reply';
import type { SortedSet } from '../../sorted-set/sorted-set';
import type { Position } from '../geohash';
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

function parseMember(member: Bytes, zset: Source): Position | undefined {
  const position = positionOf(zset, member);
  if (zset && !position) throw error('could not decode requested zset member');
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
    frommember: values(1, ([member], _, zset: Source) => ({ center: parseMember(member, zset) })),
    fromlonlat: values(2, ([longitude, latitude]) => ({ center: parsePosition(longitude, latitude) })),
  }),
  area: exclusive({ byradius: values(2, parseCircle), bybox: values(3, parseBox) }),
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
  const center = form === 'member' ? parseMember(args[2], zset) : parsePosition(args[2], args[3]);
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
  const query = toQuery(options, origin?.center, area);
  if (writes) query.destination = args[1];
  query.storesDistance = storedist;
  checkStorable(query, 'GEOSEARCHSTORE');
  if (!origin) throw error(`exactly one of FROMMEMBER or FROMLONLAT can be specified for ${cString(args[0])}`);
  if (!query.area) throw error(`exactly one of BYRADIUS and BYBOX can be specified for ${cString(args[0])}`);
  return query;
}

export function parseQuery(client: Client, args: Bytes[], zset: Source, syntax: Syntax): Query {
  const query = (syntax.form === 'options' ? readSearchSyntax : readRadiusSyntax)(client, args, zset, syntax);
  if (query.any && query.count === Infinity) throw error('the ANY argument requires COUNT argument');
  if (!query.any && query.count !== Infinity) query.direction ??= 1;
  return query;
}
