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

const CLEARING_EVENTS = new Set<string | undefined>(['del', 'set', 'expired', 'evicted', 'restore']);

const OVERWRITES = /^copy_to$|store$/;

const PLAIN_MATCHER = /^([\w:.-]+)=([\w:.-]+)$/;

const pairOf = (label: Labels[number]): Bytes => `${label[0]}\0${label[1]}`;

/** A filter sees a name or a value only up to its first zero byte. */
const asIndexed = (labels: Labels): Labels => labels.map(([name, value]) => [cString(name), cString(value)]);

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
  const plain = PLAIN_MATCHER.exec(arg);
  if (plain) return { name: plain[1], values: [plain[2]], isWanted: true };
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

  constructor(private readonly keyspace: Keyspace) {}

  get isEmpty(): boolean {
    return this.entries.size === 0;
  }

  /** As in Redis, a key that RENAME overwrites, or COPY or a STORE does with another type, is still found by the labels that it had. */
  update(key: Bytes, event?: string): void {
    const value = this.keyspace.values.get(key);
    const own = value instanceof TimeSeries ? value.options.labels : undefined;
    const entry = this.entries.get(key);
    const known = entry?.own;
    const old = entry?.labels;
    if (own === known && (own || !old || !CLEARING_EVENTS.has(event))) return;
    const keepsOld =
      !CLEARING_EVENTS.has(event) && (OVERWRITES.test(event ?? '') ? !own : event === 'rename_to' || !known);
    const indexed = own && asIndexed(own);
    const labels = old && keepsOld ? [...old, ...(indexed ?? [])] : indexed;
    for (const pair of old?.map(pairOf) ?? []) {
      const keys = this.keysByPair.get(pair);
      if (keys?.delete(key) && keys.size === 0) this.keysByPair.delete(pair);
    }
    for (const pair of labels?.map(pairOf) ?? []) {
      this.keysByPair.set(pair, (this.keysByPair.get(pair) ?? new Set<Bytes>()).add(key));
    }
    if (labels) this.entries.set(key, { own, labels });
    else this.entries.delete(key);
  }

  /** The keys of the series that pass every matcher, in order. */
  find(matchers: Matcher[]): Bytes[] {
    if (matchers.length === 1) return this.keysWith(matchers[0], Infinity)!.sort();
    let fewest: Bytes[] | undefined;
    let leader: Matcher | undefined;
    for (const matcher of matchers.filter(isSelective)) {
      const keys = this.keysWith(matcher, fewest?.length ?? Infinity);
      if (keys) [fewest, leader] = [keys, matcher];
    }
    const others = matchers.filter((matcher) => matcher !== leader);
    return fewest!.filter((key) => others.every((matcher) => passes(this.entries.get(key)!.labels, matcher))).sort();
  }

  /** The keys with one of a matcher's values, unless there are more than `most`. */
  private keysWith({ name, values = [] }: Matcher, most: number): Bytes[] | undefined {
    const sets = values.map((value) => this.keysByPair.get(pairOf([name, value])) ?? NO_KEYS);
    if (sets.length === 1) return sets[0].size > most ? undefined : [...sets[0]];
    if (sets.reduce((total, keys) => total + keys.size, 0) > most) return undefined;
    return [...new Set(sets.flatMap((keys) => [...keys]))];
  }
}
