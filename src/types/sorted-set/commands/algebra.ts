import { Dict } from '../../../data/dict';
import type { Value } from '../../../data/value';
import type { Client } from '../../../kernel/client';
import { float, integer, keyword, nonNegative, oneOf } from '../../../kernel/commands/arguments';
import { countedKeys, type CommandDefinition } from '../../../kernel/commands/define';
import { error, syntaxError } from '../../../kernel/commands/errors';
import { declareOptions, flag, value, values, type OptionParser, type Parsed } from '../../../kernel/commands/options';
import { wrongType } from '../../../kernel/database';
import type { Bytes } from '../../../protocol/reply';
import { MemberSet } from '../../set/set';
import { AGGREGATES_BY_COUNT } from '../behaviours';
import { compareEntries, SortedSet } from '../sorted-set';
import { DESTINATION, membersReply, storeResult } from './shared';

type Source = Pick<SortedSet, 'size' | 'score' | 'forEach'> & { readonly lookup: { keyAt(slot: number): Bytes } };
type Entry = [member: Bytes, score: number];

interface Input {
  readonly source: Source;
  weight: number;
}

interface Request {
  readonly inputs: Input[];
  aggregate: (total: number, score: number) => number;
  withScores: boolean;
  limit: number;
}

type Operation = (request: Request) => Entry[];

const zeroIfNaN = (score: number): number => (score === score ? score : 0);

const AGGREGATES: Record<'sum' | 'min' | 'max', Request['aggregate']> = {
  sum: (total, score) => zeroIfNaN(total + score),
  min: (total, score) => (score < total ? score : total),
  max: (total, score) => (score > total ? score : total),
};

/** A plain set counts as a sorted set whose scores are all 1. */
function toSource(value: Value | undefined): Source {
  if (value === undefined) return new SortedSet();
  if (value instanceof SortedSet) return value;
  if (!(value instanceof MemberSet)) throw wrongType();
  return {
    size: value.size,
    lookup: value.members,
    score: (member) => (value.has(member) ? 1 : undefined),
    forEach: (visit) => value.members.forEach((_, member) => visit(member, 1)),
  };
}

const withScoresOfOne = (source: Source): Source => ({
  size: source.size,
  lookup: source.lookup,
  score: (member) => (source.score(member) === undefined ? undefined : 1),
  forEach: (visit) => source.forEach((member) => visit(member, 1)),
});

const SCORING = {
  weights: values(
    (_args, _first, inputCount: number) => inputCount,
    (words) => words.map((word) => float(word, 'weight value is not a float')),
  ),
  aggregate: values(1, ([arg], { server }) =>
    keyword(arg) === 'count' && AGGREGATES_BY_COUNT.in(server) ? 'count' : oneOf(arg, 'sum', 'min', 'max'),
  ),
};
const COUNTING = { limit: value((arg) => nonNegative(arg, "LIMIT can't be negative")) };
const CARDINALITY_OPTIONS = declareOptions(COUNTING);

type Parser = OptionParser<Parsed<typeof SCORING & typeof COUNTING> & { withscores?: true }, number>;

function parseRequest(client: Client, args: Bytes[], countIndex: number, parser: Parser): Request {
  const { db, command } = client;
  const count = integer(args[countIndex]);
  if (count < 1) throw error(`at least 1 input key is needed for '${command?.name}' command`);
  const end = countIndex + 1 + count;
  if (end > args.length) throw syntaxError();
  const sources = args.slice(countIndex + 1, end).map((name) => toSource(db.readAny(name)));
  const { weights, aggregate = 'sum', withscores = false, limit = 0 } = parser.parse(client, args, end, count);
  const inputs = sources.map((source, i) => ({
    source: aggregate === 'count' ? withScoresOfOne(source) : source,
    weight: weights?.[i] ?? 1,
  }));
  return { inputs, aggregate: AGGREGATES[aggregate === 'count' ? 'sum' : aggregate], withScores: withscores, limit };
}

/** This is also the order in which Redis adds scores up, which shows in their last digits. */
const smallestFirst = (inputs: Input[]): Input[] => inputs.toSorted((a, b) => a.source.size - b.source.size);

const union: Operation = ({ inputs, aggregate }) => {
  const totals = new Dict<Entry>();
  for (const { source, weight } of smallestFirst(inputs)) {
    source.forEach((member, score) => {
      const weighted = zeroIfNaN(score * weight);
      const entry = totals.get(member);
      if (entry) entry[1] = aggregate(entry[1], weighted);
      else totals.set(member, [member, weighted]);
    });
  }
  return totals.values();
};

const intersection: Operation = ({ inputs, aggregate }) => {
  const [smallest, ...others] = smallestFirst(inputs);
  const entries: Entry[] = [];
  smallest.source.forEach((member, first) => {
    let total = zeroIfNaN(first * smallest.weight);
    for (const { source, weight } of others) {
      const score = source.score(member);
      if (score === undefined) return;
      total = aggregate(total, score * weight);
    }
    entries.push([member, total]);
  });
  return entries;
};

/** Each other input costs the smaller of its own size and that of what is left. */
const difference: Operation = ({ inputs: [first, ...others] }) => {
  const left = new Dict<number>();
  first.source.forEach((member, score) => left.set(member, score));
  for (const { source } of others) {
    if (source.size < left.size) source.forEach((member) => left.delete(member));
    else for (const member of left.keys()) if (source.score(member) !== undefined) left.delete(member);
  }
  return [...left];
};

function countCommon({ inputs, limit }: Request): number {
  const [smallest, ...others] = smallestFirst(inputs).map(({ source }) => source);
  let count = 0;
  for (let slot = 0; slot < smallest.size && (limit === 0 || count < limit); slot++) {
    const member = smallest.lookup.keyAt(slot);
    if (others.every((source) => source.score(member) !== undefined)) count++;
  }
  return count;
}

const SCORED = { replying: declareOptions({ ...SCORING, withscores: flag() }), storing: declareOptions(SCORING) };
const UNSCORED = { replying: declareOptions({ withscores: flag() }), storing: declareOptions({}) };

/** The command that replies with the result, and the one that stores it. */
const variants = (
  name: string,
  operation: Operation,
  options: Record<'replying' | 'storing', Parser>,
): CommandDefinition[] => [
  {
    name,
    arity: -3,
    flags: ['readonly'],
    acl: ['sortedset'],
    keys: [countedKeys(1, ['RO', 'access'])],
    run(client, args) {
      const request = parseRequest(client, args, 1, options.replying);
      const entries = operation(request).sort(compareEntries);
      return membersReply(request.withScores, (visit) => entries.forEach(([member, score]) => visit(member, score)));
    },
  },
  {
    name: `${name}store`,
    arity: -4,
    flags: ['write', 'denyoom'],
    acl: ['sortedset'],
    keys: [DESTINATION, countedKeys(2, ['RO', 'access'])],
    run(client, args) {
      const entries = operation(parseRequest(client, args, 2, options.storing));
      return storeResult(client, args[1], entries, `${name}store`);
    },
  },
];

export const algebraCommands: CommandDefinition[] = [
  ...variants('zunion', union, SCORED),
  ...variants('zinter', intersection, SCORED),
  ...variants('zdiff', difference, UNSCORED),
  {
    name: 'zintercard',
    arity: -3,
    flags: ['readonly'],
    acl: ['sortedset'],
    keys: [countedKeys(1, ['RO', 'access'])],
    run: (client, args) => countCommon(parseRequest(client, args, 1, CARDINALITY_OPTIONS)),
  },
];
