import type { Position } from '../../data/geohash';
import type { Shape } from '../../data/geohash/search';
import type { SortedSet } from '../../data/sorted-set';
import type { Bytes } from '../../protocol/reply';
import { cString, float, integer, Options } from '../arguments';
import { error, syntaxError } from '../errors';
import { parsePosition, parseUnit, positionOf } from './values';

/** How a search command is spelled. */
export interface Syntax {
  /** What follows the key: a position and a radius, a member and a radius, or only options. */
  readonly form: 'position' | 'member' | 'options';
  readonly writes: boolean;
}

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

function parseCircle(options: Options): Area {
  const radius = float(options.value(), 'need numeric radius');
  if (radius < 0) throw error('radius cannot be negative');
  const metersPerUnit = parseUnit(options.value());
  return { isBox: false, halfWidth: radius * metersPerUnit, halfHeight: radius * metersPerUnit, metersPerUnit };
}

function parseBox(options: Options): Area {
  const width = float(options.value(), 'need numeric width');
  const height = float(options.value(), 'need numeric height');
  if (width < 0 || height < 0) throw error('height or width cannot be negative');
  const metersPerUnit = parseUnit(options.value());
  return {
    isBox: true,
    halfWidth: (width / 2) * metersPerUnit,
    halfHeight: (height / 2) * metersPerUnit,
    metersPerUnit,
  };
}

function parseMember(options: Options, zset: SortedSet | undefined): Position | undefined {
  const position = positionOf(zset, options.value());
  if (zset && !position) throw error('could not decode requested zset member');
  return position;
}

/** The options of every search command. Returns whether this is one of them. */
function readCommonOption(query: Query, option: string, options: Options): boolean {
  if (option === 'withdist') query.withDistance = true;
  else if (option === 'withhash') query.withHash = true;
  else if (option === 'withcoord') query.withPosition = true;
  else if (option === 'any') query.any = true;
  else if (option === 'asc') query.direction = 1;
  else if (option === 'desc') query.direction = -1;
  else if (option === 'count') query.count = integer(options.value());
  else return false;
  if (query.count <= 0) throw error('COUNT must be > 0');
  return true;
}

function checkStorable({ destination, withDistance, withHash, withPosition }: Query, subject: string): void {
  if (destination !== undefined && (withDistance || withHash || withPosition)) {
    throw error(`${subject} is not compatible with WITHDIST, WITHHASH and WITHCOORD options`);
  }
}

function readRadiusSyntax(query: Query, args: Bytes[], zset: SortedSet | undefined, { form, writes }: Syntax): void {
  const options = new Options(args, 2);
  query.center = form === 'member' ? parseMember(options, zset) : parsePosition(options.value(), options.value());
  if (query.center) query.area = parseCircle(options);
  else options.index += 2;
  while (options.remaining > 0) {
    const option = options.keyword();
    if (readCommonOption(query, option, options)) continue;
    if (!writes || (option !== 'store' && option !== 'storedist')) throw syntaxError();
    query.destination = options.value();
    query.storesDistance = option === 'storedist';
  }
  checkStorable(query, 'STORE option in GEORADIUS');
}

function readSearchSyntax(query: Query, args: Bytes[], zset: SortedSet | undefined, { writes }: Syntax): void {
  if (writes) query.destination = args[1];
  let origin: string | undefined;
  for (const options = new Options(args, writes ? 3 : 2); options.remaining > 0;) {
    const option = options.keyword();
    if (readCommonOption(query, option, options)) continue;
    if (option === 'storedist' && writes) query.storesDistance = true;
    else if (option === 'frommember' && (origin ??= option) === option) query.center = parseMember(options, zset);
    else if (option === 'fromlonlat' && (origin ??= option) === option)
      query.center = parsePosition(options.value(), options.value());
    else if (option === 'byradius' && options.remaining >= 2 && query.area?.isBox !== true)
      query.area = parseCircle(options);
    else if (option === 'bybox' && options.remaining >= 3 && query.area?.isBox !== false)
      query.area = parseBox(options);
    else throw syntaxError();
  }
  checkStorable(query, 'GEOSEARCHSTORE');
  if (!origin) throw error(`exactly one of FROMMEMBER or FROMLONLAT can be specified for ${cString(args[0])}`);
  if (!query.area) throw error(`exactly one of BYRADIUS and BYBOX can be specified for ${cString(args[0])}`);
}

export function parseQuery(args: Bytes[], zset: SortedSet | undefined, syntax: Syntax): Query {
  const query: Query = {
    count: Infinity,
    any: false,
    withDistance: false,
    withHash: false,
    withPosition: false,
    storesDistance: false,
  };
  (syntax.form === 'options' ? readSearchSyntax : readRadiusSyntax)(query, args, zset, syntax);
  if (query.any && query.count === Infinity) throw error('the ANY argument requires COUNT argument');
  if (!query.any && query.count !== Infinity) query.direction ??= 1;
  return query;
}
