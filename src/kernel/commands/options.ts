import { cString } from '../../data/c-string';
import type { Bytes } from '../../protocol/reply';
import type { Client } from '../client';
import { syntaxError } from './errors';

/** An option's name, to compare with lower-case words. */
export const keyword = (arg: Bytes): string => cString(arg).toLowerCase();

/** Whether this client's server has what Redis added in a version, such as '7.0'. */
export const isAvailable = ({ server }: Client, since: string): boolean => server.modules.has(since);

/** Makes the error for a word, which it gets as it was written. */
type Failure = (word: Bytes, args: Bytes[]) => Error;

interface Repeats {
  /** Refuses a repeat. Otherwise the last one wins. */
  readonly once?: boolean;
  /** For a refused repeat, or a second member of an exclusive group. Without it, that is an unknown word. */
  readonly conflict?: Failure;
}

interface Traits extends Repeats {
  /** The version that added it, if after 6.2.0 and after its command. Before that, it is an unknown word. */
  readonly since?: string;
  /** For too few words after it. Without it, the option is an unknown word. */
  readonly missing?: Failure;
}

/** How many words follow an option's name. A function gets the index of the first, which may be past the end. */
type Length<Context> = number | ((args: Bytes[], first: number, context: Context) => number);

/** `Context` is whatever a command hands to `parse` for its readers. */
export interface Option<Value, Context = unknown> {
  readonly length: Length<Context>;
  /** A flag has neither reader. */
  readonly readOne?: (word: Bytes) => Value;
  readonly readMany?: (words: Bytes[], client: Client, context: Context) => Value;
  readonly traits?: Traits;
  readonly collects?: boolean;
}

/** Options that fill one field. A flag among them gives its own name. */
export interface Group<Value, Context> extends Repeats {
  readonly members: Record<string, Option<Value | true, Context>>;
  readonly isExclusive: boolean;
}

type Members = Record<string, Option<unknown, never>>;
type Declaration = Record<string, Option<unknown, never> | Group<unknown, never>>;
type ValueOf<Field> = Field extends Option<infer Value, never> | Group<infer Value, never> ? Value : never;
type ChoiceOf<M> = { [Word in keyof M]: ValueOf<M[Word]> extends true ? Word : ValueOf<M[Word]> }[keyof M];
type ContextOf<D> = D[keyof D] extends Option<unknown, infer Context> | Group<unknown, infer Context> ? Context : never;
export type Parsed<D> = { -readonly [Field in keyof D]?: ValueOf<D[Field]> };

export const flag = (traits?: Traits): Option<true> => ({ length: 0, traits });

/** One word, which `read` converts and checks as soon as it is met. */
export function value<Value = Bytes>(read?: (arg: Bytes) => Value, traits?: Traits): Option<NoInfer<Value>> {
  return { length: 1, readOne: read ?? ((word) => word as Value), traits };
}

/** Any number of words, for a reader that may also need the client or the command's context. */
export function values<Value, Context = unknown>(
  length: Length<Context>,
  read: (words: Bytes[], client: Client, context: Context) => Value,
  traits?: Traits,
): Option<Value, NoInfer<Context>> {
  return { length, readMany: read, traits };
}

/** An option that this command knows only to say why it does not take it. */
export const refused = (failure: () => Error, length = 0, traits?: Traits): Option<never> => ({
  length,
  readMany() {
    throw failure();
  },
  traits,
});

/** Keeps the value of every use, in order. */
export const repeated = <Value, Context>(option: Option<Value, Context>): Option<Value[], NoInfer<Context>> =>
  ({ ...option, collects: true }) as Option<Value[], Context>;

/** Options that may not be mixed. One of them may be repeated, unless `once` is set. */
export const exclusive = <M extends Members>(members: M, repeats?: Repeats): Group<ChoiceOf<M>, ContextOf<M>> =>
  ({ members, isExclusive: true, ...repeats }) as never;

/** Options that override each other, as ASC and DESC do. */
export const lastOf = <M extends Members>(members: M): Group<ChoiceOf<M>, ContextOf<M>> =>
  ({ members, isExclusive: false }) as never;

/** All that the parser needs for one word, in one shape. */
interface Rule extends Omit<Traits, 'once'>, Omit<Option<unknown>, 'traits'> {
  readonly lower: string;
  readonly upper: string;
  readonly field: string;
  readonly flagValue: string | true;
  /** Its bit among the words that a parse has met, if they matter, and the bits of those that rule it out. */
  readonly bit: number;
  readonly excludedBy: number;
}

interface Failures {
  /** A syntax error by default. */
  readonly unknown?: Failure;
  /** For every option that has no `missing` of its own. */
  readonly missing?: Failure;
}

/** Rules by their first letter, in either case: a Map would have to hash each argument, which costs more. */
type Rules = (Rule[] | undefined)[];

const FIRST_LETTER = 65;
const initialOf = (word: Bytes): number => word.charCodeAt(0) & 31;

function find(rules: Rules, word: Bytes): Rule | undefined {
  const candidates = rules[initialOf(word)];
  if (!candidates) return undefined;
  for (let i = 0; i < candidates.length; i++) {
    if (word === candidates[i].upper || word === candidates[i].lower) return candidates[i];
  }
  const name = keyword(word);
  return candidates.find(({ lower }) => lower === name);
}

function compile(declaration: Declaration, failures?: Failures): Rules {
  const rules: Rules = new Array(32);
  let bits = 0;
  for (const [field, entry] of Object.entries(declaration)) {
    const group = 'members' in entry ? entry : undefined;
    const { once, conflict } = ('members' in entry ? entry : entry.traits) ?? {};
    const members = Object.entries(group?.members ?? { [field]: entry }) as [string, Option<unknown>][];
    const fieldBits = once || group?.isExclusive ? (2 ** members.length - 1) << bits : 0;
    for (const [word, { length, readOne, readMany, collects, traits }] of members) {
      const { since, missing = failures?.missing } = traits ?? {};
      const bit = fieldBits && 1 << bits++;
      const excludedBy = once ? fieldBits : fieldBits & ~bit;
      const names = { lower: word.toLowerCase(), upper: word.toUpperCase(), field, flagValue: !group || word };
      const rule: Rule = { length, readOne, readMany, collects, since, missing, conflict, bit, excludedBy, ...names };
      (rules[initialOf(word)] ??= []).push(rule);
    }
  }
  if (bits > 32) throw new RangeError('At most 32 options of a command may be exclusive or refuse a repeat');
  return rules;
}

export class OptionParser<Result, Context = unknown> {
  private rules?: Rules = undefined;

  constructor(
    private readonly declaration: Declaration,
    private readonly failures?: Failures,
  ) {}

  /** Every argument from `start` on must belong to an option. The first fault from the left is the one reported. */
  parse(client: Client, args: Bytes[], start: number, ...context: unknown extends Context ? [] : [Context]): Result;
  parse(client: Client, args: Bytes[], start: number, context?: unknown): Result {
    const result = {};
    const next = start < args.length ? this.fill(result, client, args, start, context) : start;
    if (next < args.length) throw (this.failures?.unknown ?? syntaxError)(args[next], args);
    return result as Result;
  }

  /** Stops at the first unknown word, for a command whose other arguments follow its options. */
  parseLeading(
    client: Client,
    args: Bytes[],
    start: number,
    ...context: unknown extends Context ? [] : [Context]
  ): { options: Result; next: number };
  parseLeading(client: Client, args: Bytes[], start: number, context?: unknown): { options: Result; next: number } {
    const options = {};
    return { options: options as Result, next: this.fill(options, client, args, start, context) };
  }

  /** Returns the index of the first unknown word. */
  private fill(result: Record<string, unknown>, client: Client, args: Bytes[], at: number, context: unknown): number {
    let met = 0;
    // A score or an ID is told from an option by its first character.
    while (at < args.length && args[at].charCodeAt(0) >= FIRST_LETTER) {
      const rules = (this.rules ??= compile(this.declaration, this.failures));
      const word = args[at];
      const rule = find(rules, word);
      if (!rule || (rule.since !== undefined && !isAvailable(client, rule.since))) break;
      const { field, length, readOne, readMany } = rule;
      const end = at + 1 + (typeof length === 'number' ? length : length(args, at + 1, context));
      const missing = end > args.length && rule.missing;
      if (missing === undefined) break;
      if (met & rule.excludedBy) {
        if (rule.conflict) throw rule.conflict(word, args);
        break;
      }
      met |= rule.bit;
      if (missing) throw missing(word, args);
      let given: unknown = rule.flagValue;
      if (readOne) given = readOne(args[at + 1]);
      else if (readMany) given = readMany(args.slice(at + 1, end), client, context);
      if (rule.collects) ((result[field] ??= []) as unknown[]).push(given);
      else result[field] = given;
      at = end;
    }
    return at;
  }
}

/**
 * Each field is an option of that name, which starts with a letter and may be written in any case, or a group of them.
 * The result has a field only if it was given. Nothing is built until the first option is met.
 */
export const declareOptions = <D extends Declaration>(
  declaration: D,
  failures?: Failures,
): OptionParser<Parsed<D>, ContextOf<D>> => new OptionParser(declaration, failures);
