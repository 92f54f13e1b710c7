import fc from 'fast-check';
import type { Looser } from '../../compat-suite/harness/looser';
import { isScalar } from '../../compat-suite/harness/value';
import { has } from '../support/real-redis';
import { GENERIC, type Form } from './families';
import { callsOf } from './grammar';
import { withoutKnownBugs } from './known-bugs';
import { STRAY_WORDS, WORDS, type Vocabulary } from './words';

export interface Call {
  args: string[];
  loosers: Looser[];
  /** It goes on a connection of its own, and may stay blocked while the sequence goes on. */
  waits?: boolean;
}

export interface Sequence {
  protocol: 2 | 3;
  settings: string[];
  calls: Call[];
}

/** What a family may have of its own, in place of the usual. */
export interface Dialect {
  /** These join the usual words. `key` gives the keys that the generic commands work on. */
  words?: Vocabulary;
  /** What a mutation may put anywhere. */
  strayWords?: fc.Arbitrary<string>;
  /** The commands for keys of any type. */
  generic?: Form[];
  /** Names and values for CONFIG SET. Each list must name the same settings. */
  settings?: string[][];
}

const LONGEST_SEQUENCE = 120;

function thresholds(entries: number, bytes: number, listSize: number, streamEntries: number): string[] {
  const listpacks = ['hash', 'set', 'zset'].map(
    (type) => `${type}-max-listpack-entries ${entries} ${type}-max-listpack-value ${bytes}`,
  );
  const others = `set-max-intset-entries ${entries} list-max-listpack-size ${listSize}`;
  return [...listpacks, others, `stream-node-max-entries ${streamEntries} hll-sparse-max-bytes ${entries * 20}`]
    .join(' ')
    .split(' ');
}

/** Under the first, nothing becomes a hash table, so every order can be compared. */
const COMPACT = thresholds(10_000, 100_000, -2, 100);
const MIXED = [thresholds(128, 64, -2, 100), thresholds(3, 8, 3, 2), thresholds(0, 0, 1, 1), thresholds(8, 64, -1, 5)];

const plain = (...args: string[]): Call => ({ args, loosers: [] });

/** Removes, adds or replaces one argument. */
function mutated(calls: fc.Arbitrary<string[]>, strayWords = STRAY_WORDS): fc.Arbitrary<string[]> {
  return fc
    .tuple(calls, fc.nat(20), fc.nat(1), fc.array(strayWords, { maxLength: 1 }))
    .map(([args, place, removed, added]) => args.toSpliced(1 + (place % args.length), removed, ...added));
}

function anyCall(forms: Form[], isCompact: boolean, { words, strayWords }: Dialect): fc.Arbitrary<Call> {
  const choices = forms
    .filter((form) => has(form.since) && (form.ordersAreExact ?? isCompact) === isCompact)
    .map(({ syntax, weight = 1, loosers = [], tableLoosers = [], isFixed }) => {
      const valid = callsOf(syntax, { ...WORDS, ...words });
      const calls = isFixed
        ? valid
        : fc.oneof({ arbitrary: valid, weight: 7 }, { arbitrary: mutated(valid, strayWords), weight: 1 });
      const all = isCompact ? loosers : [...loosers, ...tableLoosers];
      return { weight, arbitrary: calls.map((args) => ({ args, loosers: all })) };
    });
  return fc.oneof(...choices);
}

function transaction([calls, ending]: [Call[], string]): Call[] {
  const loosenEach: Looser = (value) => {
    if (isScalar(value)) return value;
    const items = value.items.map((item, i) => (calls[i]?.loosers ?? []).reduce((all, loosen) => loosen(all), item));
    return { ...value, items };
  };
  return [plain('MULTI'), ...calls, { args: [ending], loosers: [loosenEach] }];
}

const inScript = (call: Call): Call =>
  call.loosers.length > 0 ? call : plain('EVAL', 'return redis.pcall(unpack(ARGV))', '0', ...call.args);

function anyCalls(family: Form[], isCompact: boolean, dialect: Dialect): fc.Arbitrary<Call[]> {
  const anyOf = (forms: Form[]) => anyCall(forms, isCompact, dialect);
  const keys = dialect.words?.key ?? WORDS.key;
  const own = anyOf(family.filter((form) => !form.blocks));
  const generic = anyOf(dialect.generic ?? GENERIC);
  const queued = fc.array(fc.oneof(anyOf(family), generic), { maxLength: 5 });
  const fixed = family.map((form) => ({ ...form, isFixed: true }));
  const wellFormed = anyOf(fixed);
  const blocking = fixed.filter((form) => form.blocks);
  const waiting = blocking.length > 0 ? anyOf(blocking).map((call) => ({ ...call, waits: true })) : own;
  const step = fc.oneof(
    { weight: 40, arbitrary: own.map((call) => [call]) },
    { weight: 8, arbitrary: generic.map((call) => [call]) },
    { weight: 4, arbitrary: fc.tuple(queued, fc.constantFrom('EXEC', 'EXEC', 'EXEC', 'DISCARD')).map(transaction) },
    // EXISTS removes a key that is past its time, which the mock's WATCH would do sooner than Redis's.
    { weight: 2, arbitrary: keys.map((key) => [plain('EXISTS', key), plain('WATCH', key)]) },
    { weight: 3, arbitrary: waiting.map((call) => [call]) },
    {
      weight: 1,
      arbitrary: wellFormed.map((call) => [plain('COMMAND', has('7.0') ? 'GETKEYSANDFLAGS' : 'GETKEYS', ...call.args)]),
    },
    { weight: 1, arbitrary: own.map((call) => [inScript(call)]) },
  );
  return fc.array(step, { maxLength: LONGEST_SEQUENCE, size: 'max' }).map((steps) => steps.flat());
}

/** SORT gives even a small sorted set a hash table, so a later ZSCAN has no order to compare. */
function keepsOrders(calls: Call[]): boolean {
  const names = calls.map(({ args }) => args[0].toLowerCase());
  const sortsAt = names.findIndex((name) => name.startsWith('sort'));
  return sortsAt < 0 || !names.includes('zscan', sortsAt);
}

export const sequencesOf = (family: Form[], dialect: Dialect = {}): fc.Arbitrary<Sequence> =>
  anySequence(family, dialect).map(withoutKnownBugs);

function anySequence(family: Form[], dialect: Dialect): fc.Arbitrary<Sequence> {
  const protocol = fc.constantFrom(2, 3);
  const { settings } = dialect;
  if (settings)
    return fc.record({ protocol, settings: fc.constantFrom(...settings), calls: anyCalls(family, true, dialect) });
  return fc.oneof(
    fc.record({ protocol, settings: fc.constant(COMPACT), calls: anyCalls(family, true, dialect).filter(keepsOrders) }),
    fc.record({ protocol, settings: fc.constantFrom(...MIXED), calls: anyCalls(family, false, dialect) }),
  );
}
