import { float, keyword, positive } from '../../../kernel/commands/arguments';
import type { Handler } from '../../../kernel/commands/define';
import { error, wrongArity } from '../../../kernel/commands/errors';
import { declareOptions, flag, value, values } from '../../../kernel/commands/options';
import { double, map, type Bytes, type Protocol, type Reply } from '../../../protocol/reply';
import { EPSILON_UNIT, EXTENDED_FILTERS } from '../behaviours';
import { compileFilter } from '../filter';
import { embed } from '../quantization';
import { nearest, scoreOf, type Neighbour } from '../search';
import { VectorSet, type Element } from '../vector-set';
import { dimensionMismatch, project, readVector } from './arguments';

const DEFAULT_COUNT = 10;
const DEFAULT_EPSILON = 2;

function epsilonOf(arg: Bytes): number {
  const epsilon = float(arg, 'invalid EPSILON');
  if (epsilon <= 0) throw error('invalid EPSILON');
  return Math.fround(epsilon);
}

// The efforts only tune a real server's approximation.
const OPTIONS = declareOptions(
  {
    withscores: flag(),
    withattribs: flag({ since: '8.2' }),
    truth: flag(),
    nothread: flag(),
    count: value((arg) => positive(arg, 'invalid COUNT')),
    epsilon: value(epsilonOf),
    ef: value((arg) => positive(arg, 'invalid EF')),
    filter: values(1, ([arg], { server }) => compileFilter(arg, EXTENDED_FILTERS.in(server))),
    'filter-ef': value((arg) => positive(arg, 'invalid FILTER-EF')),
  },
  { unknown: () => error('syntax error in VSIM command') },
);

function readQuery(set: VectorSet, args: Bytes[]): { values: Float32Array; next: number } {
  if (keyword(args[2]) === 'ele') {
    const element = set.elements.get(args[3]);
    if (!element) throw error('element not found in set');
    return { values: set.vectorOf(element), next: 4 };
  }
  const { dimensions, projection } = set.shape;
  const { values, next } = readVector(args, 2);
  if (values.length === dimensions) return { values, next };
  if (!projection) throw dimensionMismatch(values.length, dimensions);
  return { values: project(projection, values), next };
}

function list(neighbours: Neighbour[], withScores: boolean): Reply {
  if (!withScores) return neighbours.map(({ element }) => element.name);
  const items: Reply[] = [];
  for (const neighbour of neighbours) items.push(neighbour.element.name, double(scoreOf(neighbour)));
  return map(items);
}

/** With scores too, RESP3 pairs each with the attributes, where RESP2 has one flat list. */
function listWithAttributes(neighbours: Neighbour[], withScores: boolean, protocol: Protocol): Reply {
  const rows = neighbours.map((neighbour): Reply[] => {
    const { name, attributes = null } = neighbour.element;
    if (!withScores) return [name, attributes];
    const details = [double(scoreOf(neighbour)), attributes];
    return protocol === 3 ? [name, details] : [name, ...details];
  });
  return map(rows.flat());
}

export const vsim: Handler = (client, args) => {
  const set = client.db.read(args[1], VectorSet);
  if (!set) return [];
  const { values, next } = readQuery(set, args);
  const { withscores, withattribs, truth, count = DEFAULT_COUNT, epsilon, filter } = OPTIONS.parse(client, args, next);
  const neighbours = nearest(set, embed(set.shape.quantization, values), {
    count,
    maxDistance: epsilon === undefined ? DEFAULT_EPSILON : epsilon * EPSILON_UNIT.in(client.server),
    accepts: filter && (({ attributes }) => attributes !== undefined && filter(attributes)),
    prefersOldest: truth,
  });
  return withattribs ? listWithAttributes(neighbours, !!withscores, client.protocol) : list(neighbours, !!withscores);
};

/** One level, with the nearest elements that it has room for. */
export const vlinks: Handler = (client, args) => {
  if (args.length === 4 && keyword(args[3]) !== 'withscores') throw wrongArity('VLINKS');
  const set = client.db.read(args[1], VectorSet);
  const element = set?.elements.get(args[2]);
  if (!set || !element) return null;
  const search = { count: 2 * set.shape.linkFactor, accepts: (other: Element) => other !== element };
  return [list(nearest(set, element.embedding, search), args.length === 4)];
};
