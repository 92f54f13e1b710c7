import { cString } from '../../data/c-string';
import type { Keyspace } from '../../kernel/keyspace';
import type { Bytes } from '../../protocol/reply';
import { failure } from './errors';
import { TimeSeries, type Labels } from './series';

/** A series must have this label or must not: with one of these values, or with any. */
export interface Matcher {
  readonly name: Bytes;
  readonly values?: readonly Bytes[];
  readonly isWanted: boolean;
}

const NO_KEYS: ReadonlySet<Bytes> = new Set();

const badMatcher = (): Error => failure('failed parsing labels');

function parseList(text: Bytes): Bytes[] {
  if (!text.endsWith(')')) throw badMatcher();
  const values = text === '()' ? [] : text.slice(1, -1).split(',');
  const trimmed = values.map((value, i) => (i === 0 ? value.replace(/^\(+/, '') : value));
  if (trimmed.includes('')) throw badMatcher();
  return trimmed;
}

/** `name=value`, `name=(a,b)` or `name=`, or the same with `!=`. Anything after a second operator is ignored. */
function parseMatcher(arg: Bytes): Matcher {
  const text = cString(arg);
  const isNegated = text.includes('!=');
  const [name, value] = text.split(isNegated ? /[!=]/ : '=').filter(Boolean);
  if (name === undefined || !text.includes('=')) throw badMatcher();
  if (value === undefined) return { name, isWanted: isNegated };
  return { name, values: text.includes(isNegated ? '!=(' : '=(') ? parseList(value) : [value], isWanted: !isNegated };
}

const isSelective = ({ values, isWanted }: Matcher): boolean => isWanted && values !== undefined;

export function parseMatchers(args: Bytes[]): Matcher[] {
  const matchers = args.map(parseMatcher);
  if (!matchers.some(isSelective)) throw failure('please provide at least one matcher');
  return matchers;
}

const passes = (labels: Labels, { name, values, isWanted }: Matcher): boolean =>
  isWanted === labels.some(([label, value]) => label === name && (values?.includes(value) ?? true));

/** The series of one database, by their labels. */
export class LabelIndex {
  private readonly entries = new Map<Bytes, { own?: Labels; labels: Labels }>();
  private readonly keysByPair = new Map<Bytes, Set<Bytes>>();

  constructor(private readonly keyspace: Keyspace) {
    for (const key of keyspace.values.keys()) this.update(key);
  }

  /** As in Redis, a key that RENAME overwrites, or COPY does with another type, is still found by the labels that it had. */
  update(key: Bytes, event?: string): void {
    const value = this.keyspace.values.get(key);
    const own = value instanceof TimeSeries ? value.options.labels : undefined;
    const { own: known, labels: old } = this.entries.get(key) ?? {};
    if (own === known && (own || !old || (value !== undefined && event !== 'set'))) return;
    const labels = old && (event === 'rename_to' || (event === 'copy_to' && !own)) ? [...old, ...(own ?? [])] : own;
    for (const pair of old?.map((label) => label.join('=')) ?? []) {
      const keys = this.keysByPair.get(pair);
      if (keys?.delete(key) && keys.size === 0) this.keysByPair.delete(pair);
    }
    for (const pair of labels?.map((label) => label.join('=')) ?? []) {
      this.keysByPair.set(pair, (this.keysByPair.get(pair) ?? new Set<Bytes>()).add(key));
    }
    if (labels) this.entries.set(key, { own, labels });
    else this.entries.delete(key);
  }

  /** The keys of the series that pass every matcher, in order. */
  find(matchers: Matcher[]): Bytes[] {
    const sizeOf = (sets: ReadonlySet<Bytes>[]): number => sets.reduce((total, keys) => total + keys.size, 0);
    const [fewest] = matchers
      .filter(isSelective)
      .map(({ name, values = [] }) => values.map((value) => this.keysByPair.get(`${name}=${value}`) ?? NO_KEYS))
      .sort((a, b) => sizeOf(a) - sizeOf(b));
    const candidates = [...new Set(fewest.flatMap((keys) => [...keys]))];
    return candidates
      .filter((key) => matchers.every((matcher) => passes(this.entries.get(key)!.labels, matcher)))
      .sort();
  }
}
