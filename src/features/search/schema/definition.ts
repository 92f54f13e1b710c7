import type { Bytes } from '../../../protocol/reply';
import type { Language } from '../text/languages';

export const FIELD_TYPES = ['TEXT', 'NUMERIC', 'GEO', 'TAG', 'VECTOR', 'GEOSHAPE'] as const;
export type FieldType = (typeof FIELD_TYPES)[number];

export type FieldFlag =
  | 'CASESENSITIVE'
  | 'SORTABLE'
  | 'UNF'
  | 'NOSTEM'
  | 'NOINDEX'
  | 'WITHSUFFIXTRIE'
  | 'INDEXEMPTY'
  | 'INDEXMISSING'
  | 'PHONETIC'
  | 'FLAT';

// A file names an element type or a metric by its place in these lists.
export const ELEMENT_TYPES = ['FLOAT32', 'FLOAT64', 'BFLOAT16', 'FLOAT16', 'INT8', 'UINT8'] as const;
export const METRICS = ['L2', 'IP', 'COSINE'] as const;

export type ElementType = (typeof ELEMENT_TYPES)[number];

export interface VectorOptions {
  readonly algorithm: 'FLAT' | 'HNSW';
  readonly type: ElementType;
  readonly dimensions: number;
  readonly metric: (typeof METRICS)[number];
  /** What tunes Redis's own structures. An exact search needs none of it, so it is only shown and saved. */
  readonly tuning: Readonly<Record<TuningOption, number>>;
}

export const DEFAULT_TUNING = { INITIAL_CAP: 1024, BLOCK_SIZE: 1024, M: 16, EF_CONSTRUCTION: 200, EF_RUNTIME: 10 };
export type TuningOption = keyof typeof DEFAULT_TUNING;

/** The options that each algorithm takes, in the order that a file has them. */
export const TUNING: Record<VectorOptions['algorithm'], readonly TuningOption[]> = {
  FLAT: ['INITIAL_CAP', 'BLOCK_SIZE'],
  HNSW: ['INITIAL_CAP', 'M', 'EF_CONSTRUCTION', 'EF_RUNTIME'],
};

export interface Field {
  /** What queries call it. */
  readonly name: Bytes;
  /** A hash's field, or a JSONPath. */
  readonly path: Bytes;
  readonly type: FieldType;
  readonly flags: Set<FieldFlag>;
  weight: number;
  /** Empty where a value is one tag. */
  separator: Bytes;
  vector?: VectorOptions;
}

export const INDEX_FLAGS = [
  'NOFREQS',
  'NOFIELDS',
  'NOOFFSETS',
  'NOHL',
  'MAXTEXTFIELDS',
  'SKIPINITIALSCAN',
  'ASYNC',
] as const;
export type IndexFlag = (typeof INDEX_FLAGS)[number];

/** All that is saved of an index. Its contents follow from the keys. */
export interface Definition {
  readonly name: Bytes;
  keyType: 'HASH' | 'JSON';
  prefixes: Bytes[];
  filter?: Bytes;
  language: Language;
  languageField?: Bytes;
  score: number;
  scoreField?: Bytes;
  payloadField?: Bytes;
  indexesAll: boolean;
  /** Absent for the default ones. */
  stopWords?: Bytes[];
  /** For a temporary index, how many milliseconds it outlives its last use. */
  idleLimit?: number;
  readonly flags: Set<IndexFlag>;
  readonly fields: Field[];
  /** For each word, the groups that it is in. */
  readonly synonyms: Map<Bytes, Bytes[]>;
  readonly aliases: Set<Bytes>;
}

export const emptyDefinition = (name: Bytes): Definition => ({
  name,
  keyType: 'HASH',
  prefixes: [''],
  language: 'english',
  score: 1,
  indexesAll: false,
  flags: new Set(),
  fields: [],
  synonyms: new Map(),
  aliases: new Set(),
});

export const isSearchableText = ({ type, flags }: Field): boolean => type === 'TEXT' && !flags.has('NOINDEX');
