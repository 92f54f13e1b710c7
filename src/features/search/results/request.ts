import type { Config } from '../../../kernel/config/definitions';
import type { Bytes } from '../../../protocol/reply';
import { Arguments, fail } from '../arguments';
import type { Node } from '../query/nodes';
import { MAX_DIALECT } from '../settings';
import type { Decoration } from '../text/highlight';

export const DEFAULT_LIMIT = 10;

/** The keywords that take no value. */
const NO_FLAGS = {
  VERBATIM: false,
  NOCONTENT: false,
  NOSTOPWORDS: false,
  WITHSCORES: false,
  WITHPAYLOADS: false,
  WITHSORTKEYS: false,
  INORDER: false,
  EXPLAINSCORE: false,
  ADDSCORES: false,
};

export const isFlag = (word: string): word is keyof typeof NO_FLAGS => Object.hasOwn(NO_FLAGS, word);

export interface SortKey {
  readonly name: Bytes;
  readonly isDescending: boolean;
}

/** SORTBY and LIMIT, which act together wherever the first of them stands. */
export interface Arrangement {
  readonly kind: 'arrange';
  keys?: SortKey[];
  offset: number;
  limit?: number;
}

export interface Reduction {
  readonly name: Bytes;
  readonly args: Bytes[];
  readonly alias: Bytes;
}

export interface Projection {
  readonly path: Bytes;
  readonly name: Bytes;
}

export type Step =
  | Arrangement
  | { readonly kind: 'load'; readonly fields: Projection[] | 'all' }
  | { readonly kind: 'apply'; readonly expression: Bytes; readonly alias: Bytes }
  | { readonly kind: 'filter'; readonly expression: Bytes }
  | { readonly kind: 'group'; readonly names: Bytes[]; readonly reductions: Reduction[] };

/** A field that RETURN, HIGHLIGHT or SUMMARIZE names. */
export interface ShownField extends Projection, Decoration {
  isReturned: boolean;
}

/** The arguments of FT.SEARCH or FT.AGGREGATE. */
export class Request {
  dialect: number;
  parameters?: Map<Bytes, Bytes> = undefined;
  /** Which of these keywords were given. */
  readonly flags = { ...NO_FLAGS };
  /** The arguments of RETURN. */
  returned?: Bytes[] = undefined;
  /** Whether HIGHLIGHT or SUMMARIZE was given. */
  isDecorated = false;
  slop = -1;
  language?: Bytes = undefined;
  expander?: Bytes = undefined;
  scorer: Bytes = 'BM25STD';
  payload?: Bytes = undefined;
  stretch: number;
  format?: string = undefined;
  /** Absent where the dialect decides whether the total is exact. */
  counts?: boolean = undefined;
  inFields: Bytes[] = [];
  inKeys?: Bytes[] = undefined;
  /** What FILTER and GEOFILTER add to the query. */
  readonly filters: Node[] = [];
  readonly steps: Step[] = [];
  /** By name. */
  readonly shown = new Map<Bytes, ShownField>();
  /** For the fields that have none of their own. */
  readonly decoration: Decoration = {};
  /** Whether a LOAD, GROUPBY, APPLY or FILTER has come. */
  hasPipeline = false;
  cursor?: { count: number; idleLimit: number } = undefined;
  private lastArrangement?: Arrangement = undefined;

  constructor(
    readonly query: Bytes,
    readonly isSearch: boolean,
    readonly config: Config,
  ) {
    this.dialect = config['search-default-dialect'];
    this.stretch = config['search-bm25std-tanh-factor'];
  }

  /** The one since the last GROUPBY, which is added if there is none. */
  get arrangement(): Arrangement {
    if (!this.lastArrangement)
      this.steps.push((this.lastArrangement = { kind: 'arrange', keys: undefined, offset: 0, limit: undefined }));
    return this.lastArrangement;
  }

  addGroup(names: Bytes[], reductions: Reduction[]): void {
    this.steps.push({ kind: 'group', names, reductions });
    this.lastArrangement = undefined;
  }

  /** Whether a JSONPath gives all that it selects, and not just the first. */
  get selectsAll(): boolean {
    return this.dialect >= 3 || this.format === 'EXPAND';
  }

  get isScored(): boolean {
    return this.flags.ADDSCORES || this.flags.WITHSCORES || (this.isSearch && !this.lastArrangement?.keys);
  }

  get maxResults(): number {
    return this.config[this.isSearch ? 'search-max-search-results' : 'search-max-aggregate-results'];
  }
}

export function parseDialect(args: Arguments): number {
  if (args.left === 0) fail('Need an argument for DIALECT');
  const complaint = (): string => `DIALECT requires a non negative integer >=1 and <= ${MAX_DIALECT}`;
  const dialect = args.integer(complaint, 1);
  return dialect > MAX_DIALECT ? fail(complaint()) : dialect;
}

/** `path [AS name]…`, as RETURN and LOAD take them. */
export function parseProjections(words: Bytes[], option: string, nameOf: (word: Bytes) => Bytes): Projection[] {
  const projections: Projection[] = [];
  for (const args = new Arguments(words); args.left > 0;) {
    const path = nameOf(args.next());
    const complaint = (): string => `${option} path AS name - must be accompanied with NAME`;
    const isNamed = args.take('AS');
    const name = isNamed ? args.next(complaint) : path;
    if (isNamed && name.toUpperCase() === 'AS') fail(`Alias for ${option} cannot be \`AS\``);
    projections.push({ path, name });
  }
  return projections;
}

/** Reads the values of an option whose keyword has been read. */
export type OptionReader = (args: Arguments, request: Request) => void;
