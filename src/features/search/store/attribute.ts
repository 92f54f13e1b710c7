import type { Bytes } from '../../../protocol/reply';
import { Hash } from '../../../types/hash/hash';
import type { JsonDocument } from '../../../types/json/document';
import { cloneJson, isArray, type Json } from '../../../types/json/value';
import { fail } from '../arguments';
import { Selection, type Value } from '../results/values';
import type { Field, FieldType } from '../schema/definition';
import { foldCase } from '../text/words';
import type { Source } from './doc';
import { isList, textsOf, type FieldStore } from './field-store';
import { isUnordered, selector } from './json';
import { NumberStore } from './numbers';
import { PlaceStore } from './places';
import { ShapeStore } from './shapes';
import { TagStore } from './tags';
import { VectorStore } from './vectors';
import { Postings } from './vocabulary';

/** Its words go to the index that all TEXT fields share. */
const TEXT_STORE: FieldStore<Bytes> = { fromHash: (value) => [value], fromJson: textsOf };

const STORES: Record<FieldType, (field: Field) => FieldStore> = {
  TEXT: () => TEXT_STORE,
  TAG: (field) => new TagStore(field),
  NUMERIC: () => new NumberStore(),
  GEO: () => new PlaceStore(),
  GEOSHAPE: (field) => new ShapeStore(field),
  VECTOR: (field) => new VectorStore(field.vector!),
};

/** The documents that could not be indexed, for FT.INFO. */
export class Failures {
  count = 0;
  message: Bytes = 'N/A';
  key: Bytes = 'N/A';

  note(key: Bytes, message: Bytes): void {
    this.count++;
    this.key = key;
    this.message = message;
  }
}

/** A field of the schema, with what is indexed for it. */
export class Attribute {
  readonly store: FieldStore;
  /** The documents that lack it, with INDEXMISSING. */
  readonly missing = new Postings('');
  readonly failures = new Failures();
  readonly bit: bigint;
  /** Whether its path selects values in no set order, so that nearness between them means nothing. */
  readonly isUnordered: boolean;
  /** Whether each document holds its value: to sort by, or to spare a look into a hash. */
  readonly keepsValue: boolean;
  /** Whether that value is the one in the key, with its case unchanged. */
  readonly keepsOriginal: boolean;
  private select?: (document: JsonDocument) => Json[] = undefined;

  constructor(
    readonly field: Field,
    readonly place: number,
    isJson: boolean,
  ) {
    this.store = STORES[field.type](field);
    this.bit = 1n << BigInt(place);
    this.isUnordered = isJson && isUnordered(field.path);
    const isSortable = field.flags.has('SORTABLE');
    this.keepsValue = isSortable || (!isJson && (field.type === 'TAG' || field.type === 'NUMERIC'));
    this.keepsOriginal = isSortable ? field.flags.has('UNF') : this.keepsValue;
  }

  /** Undefined if the document lacks the field. Throws a ReplyError for a value of the wrong kind. */
  itemsOf(source: Source): unknown[] | undefined {
    if (source instanceof Hash) {
      const value = source.fields.get(this.field.path);
      return value === undefined ? undefined : this.store.fromHash(value);
    }
    const selected = (this.select ??= selector(this.field.path))(source);
    if (selected.length === 0) return undefined;
    const isEmptyArray = selected.length === 1 && isArray(selected[0]) && selected[0].length === 0;
    if (isEmptyArray && this.field.flags.has('SORTABLE')) fail('An empty array cannot be sorted by');
    return this.store.fromJson(selected);
  }

  keptValue(items: unknown[], source: Source): Value | undefined {
    // A position is kept as it was written.
    const isPosition = this.field.type === 'GEO';
    if (source instanceof Hash) return this.folded(isPosition ? source.fields.get(this.field.path) : items[0]);
    const selected = this.select!(source);
    const value = isPosition ? textsOf(selected)[0] : this.folded(items[0]);
    return isList(selected) ? new Selection(value ?? null, selected.map(cloneJson)) : value;
  }

  private folded(item: unknown): Value | undefined {
    return typeof item === 'string' && !this.keepsOriginal ? foldCase(item) : (item as Value | undefined);
  }
}
