import type { Bytes } from '../../../protocol/reply';
import { isArray, isString, jsonTypeOf, type Json } from '../../../types/json/value';
import { fail } from '../arguments';
import type { Renumbering } from './vocabulary';

/** The index of one field. Reading throws a ReplyError for a value that keeps the whole document out. */
export interface FieldStore<Item = unknown> {
  /** How many entries it has, for FT.INFO. */
  readonly records?: number;
  fromHash(value: Bytes): Item[];
  /** Takes what the path selected, which is at least one value. */
  fromJson(selected: Json[]): Item[];
  /** Gives what was wrong, if the document is kept without this field. */
  add?(id: number, items: Item[]): Bytes | void;
  /** Most stores keep a document that is gone until it is collected, and have no need of this. */
  remove?(id: number): void;
  renumber?(newIds: Renumbering): void;
}

/** Redis's error for a JSON value that its field cannot take. */
export function refuseType(value: Json): never {
  const why = {
    string: 'String type can represent only TEXT, TAG, GEO or GEOMETRY field',
    boolean: 'Boolean type can be represent only TAG field',
    object: 'Object type can represent only GEOMETRY fields',
    array: 'Array type cannot represent GEOMETRY field',
  }[jsonTypeOf(value) as string];
  return fail(`Invalid JSON type: ${why ?? 'Numeric type can represent only NUMERIC field'}`);
}

/** Whether a field has a list of values, be it several that were selected or the elements of one array. */
export const isList = (selected: Json[]): boolean => selected.length > 1 || isArray(selected[0]);

/** A field's values, without its nulls. `complaint` is for one of another kind in a list. */
export function eachOf<Item extends Json>(
  selected: Json[],
  accepts: (value: Json) => value is Item,
  complaint: string,
): Item[] {
  const [first] = selected;
  const values = (selected.length === 1 && isArray(first) ? first : selected).filter((value) => value !== null);
  if (values.every(accepts)) return values as Item[];
  return isList(selected) ? fail(complaint) : refuseType(first);
}

export const textsOf = (selected: Json[]): Bytes[] =>
  eachOf(selected, isString, 'TEXT/TAG fields can only contain strings or nulls');
