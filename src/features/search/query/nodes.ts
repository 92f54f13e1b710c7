import type { Bytes } from '../../../protocol/reply';
import type { Position } from '../../../types/geo/geohash';
import type { Range } from '../store/numbers';
import type { Relation } from '../store/shapes';

export const ALL_FIELDS = -1n;

export interface Circle extends Position {
  readonly radius: number;
  readonly unit: string;
}

export interface VectorSearch {
  readonly kind: 'vector';
  readonly field: Bytes;
  /** Set for KNN. Otherwise it is a range. */
  readonly count?: number;
  readonly radius: number;
  readonly parameter: Bytes;
  readonly blob: Bytes;
  readonly options: [name: Bytes, value: Bytes][];
  /** The column that gets the distance. */
  alias?: Bytes;
}

export type Content =
  | { readonly kind: 'word'; readonly text: Bytes; readonly isVerbatim?: boolean; readonly isExpansion?: boolean }
  | { readonly kind: 'affix'; readonly text: Bytes; readonly isPrefix: boolean; readonly isSuffix: boolean }
  | { readonly kind: 'fuzzy'; readonly text: Bytes; readonly edits: number }
  | { readonly kind: 'pattern'; readonly text: Bytes }
  | { readonly kind: 'and' | 'phrase' | 'or' | 'not' | 'optional' | 'all' }
  | { readonly kind: 'tag' | 'missing'; readonly field: Bytes }
  | { readonly kind: 'range'; readonly field: Bytes; readonly range: Range }
  | { readonly kind: 'circle'; readonly field: Bytes; readonly circle: Circle }
  | { readonly kind: 'shape'; readonly field: Bytes; readonly relation: Relation; readonly text: Bytes }
  | { readonly kind: 'keys'; readonly keys: readonly Bytes[] }
  | VectorSearch;

/** A part of a query. */
export class Node {
  /** A bit for each TEXT field that its words are looked for in. */
  fields = ALL_FIELDS;
  weight = 1;
  slop = -1;
  isInOrder?: boolean = undefined;
  isPhonetic?: boolean = undefined;

  constructor(
    readonly content: Content,
    public children: Node[] = [],
  ) {}

  restrict(fields: bigint): this {
    this.forEach((node) => (node.fields &= fields));
    return this;
  }

  forEach(visit: (node: Node) => void): void {
    visit(this);
    for (const child of this.children) child.forEach(visit);
  }
}

/** A stop word, or a group of nothing else, is left out. */
export type Parsed = Node | undefined;

export const distanceColumnOf = ({ alias, count, field }: VectorSearch): Bytes | undefined =>
  alias ?? (count === undefined ? undefined : `__${field}_score`);
