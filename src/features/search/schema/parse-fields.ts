import type { Bytes } from '../../../protocol/reply';
import { Arguments, badArguments, fail, MALFORMED, type Complaint } from '../arguments';
import { isJsonPath } from '../store/json';
import {
  DEFAULT_TUNING,
  ELEMENT_TYPES,
  FIELD_TYPES,
  isSearchableText,
  METRICS,
  TUNING,
  type Definition,
  type Field,
  type FieldFlag,
  type FieldType,
  type VectorOptions,
} from './definition';

const MAX_FIELDS = 1024;
const MAX_TEXT_FIELDS = 128;
/** An index that was created with no more than this many cannot be given more, unless it said MAXTEXTFIELDS. */
export const NARROW_TEXT_FIELDS = 32;

/** The options without a value that come straight after each type. */
const TYPE_FLAGS: Record<FieldType, readonly FieldFlag[]> = {
  TEXT: ['NOSTEM', 'WITHSUFFIXTRIE', 'INDEXEMPTY', 'INDEXMISSING'],
  TAG: ['CASESENSITIVE', 'WITHSUFFIXTRIE', 'INDEXEMPTY', 'INDEXMISSING'],
  NUMERIC: ['INDEXMISSING'],
  GEO: ['INDEXMISSING'],
  GEOSHAPE: ['INDEXMISSING'],
  VECTOR: ['INDEXMISSING'],
};

function oneOf<Word extends string>(args: Arguments, words: readonly Word[], complaint: Complaint): Word {
  const word = args.next(complaint).toUpperCase();
  return words.find((known) => known === word) ?? fail(complaint('Unknown argument'));
}

function parseVector(args: Arguments): VectorOptions {
  const algorithm = oneOf(args, ['FLAT', 'HNSW'], badArguments('vector similarity algorithm'));
  const count = args.integer(badArguments('vector similarity number of parameters'));
  if (count % 2 === 1) {
    fail(
      `Bad number of arguments for vector similarity index: got ${count} but expected even number as algorithm parameters (should be submitted as named arguments)`,
    );
  }
  const tuning = { ...DEFAULT_TUNING };
  let type, dimensions, metric;
  for (let read = 0; read < count; read += 2) {
    if (args.left === 0) fail(`Expected ${count} parameters but got ${read}`);
    const name = args.next();
    const word = name.toUpperCase();
    const complaint = badArguments(`vector similarity ${algorithm} index \`${word}\``);
    const option = TUNING[algorithm].find((known) => known === word);
    if (option) tuning[option] = args.integer(complaint, option === 'INITIAL_CAP' ? 0 : 1);
    else if (word === 'TYPE') type = oneOf(args, ELEMENT_TYPES, complaint);
    else if (word === 'DIM') dimensions = args.integer(complaint, 1);
    else if (word === 'DISTANCE_METRIC') metric = oneOf(args, METRICS, complaint);
    else if (word === 'EPSILON' && algorithm === 'HNSW') args.number(complaint, 0);
    else fail(`Bad arguments for algorithm ${algorithm}: ${name}`);
  }
  const lacking = (name: string): never =>
    fail(`Missing mandatory parameter: cannot create ${algorithm} index without specifying ${name} argument`);
  return {
    algorithm,
    type: type ?? lacking('TYPE'),
    dimensions: dimensions ?? lacking('DIM'),
    metric: metric ?? lacking('DISTANCE_METRIC'),
    tuning,
  };
}

/** Reads one option that belongs to the field's type, if one comes next. */
function parseTypeOption(args: Arguments, field: Field): boolean {
  const flag = TYPE_FLAGS[field.type].find((word) => args.take(word));
  if (flag) {
    field.flags.add(flag);
  } else if (field.type === 'TEXT' && args.take('WEIGHT')) {
    field.weight = args.number(() => badArguments('weight')(MALFORMED));
  } else if (field.type === 'TEXT' && args.take('PHONETIC')) {
    if (!/^dm:(en|fr|pt|es)$/.test(args.next(() => 'PHONETIC requires an argument'))) {
      fail(
        'Matcher Format: <2 chars algorithm>:<2 chars language>. Support algorithms: double metaphone (dm). Supported languages: English (en), French (fr), Portuguese (pt) and Spanish (es)',
      );
    }
    field.flags.add('PHONETIC');
  } else if (field.type === 'TAG' && args.take('SEPARATOR')) {
    field.separator = args.next(() => 'SEPARATOR requires an argument');
    if (field.separator.length !== 1) fail(`Tag separator must be a single character. Got \`%s\`${field.separator}`);
  } else {
    return false;
  }
  return true;
}

function parseCommonOptions(args: Arguments, { type, flags, name }: Field): void {
  for (;;) {
    if (args.take('SORTABLE')) {
      flags.add('SORTABLE');
      if (args.take('UNF') || type === 'NUMERIC' || flags.has('CASESENSITIVE')) flags.add('UNF');
    } else if (args.take('NOINDEX')) {
      flags.add('NOINDEX');
    } else {
      break;
    }
  }
  if (flags.has('NOINDEX') && flags.has('INDEXMISSING')) {
    fail(`'Field cannot be defined with both \`NOINDEX\` and \`INDEXMISSING\` \`${name}\` '`);
  }
}

function parseField(args: Arguments, path: Bytes, name: Bytes, isJson: boolean): Field {
  if (args.left === 0) fail(`Field \`${name}\` does not have a type`);
  const type = oneOf(args, FIELD_TYPES, () => `Invalid field type for field \`${name}\``);
  const field: Field = { name, path, type, flags: new Set(), weight: 1, separator: isJson ? '' : ',' };
  if (type === 'VECTOR') field.vector = parseVector(args);
  if (type === 'GEOSHAPE' && !args.take('SPHERICAL') && args.take('FLAT')) field.flags.add('FLAT');
  while (parseTypeOption(args, field));
  if (type !== 'VECTOR') parseCommonOptions(args, field);
  return field;
}

/** The fields that the rest of a command would add to an index. With `skipsKnown`, one that it has is left out. */
export function parseFields(args: Arguments, definition: Definition, skipsKnown = false): Field[] {
  const isJson = definition.keyType === 'JSON';
  const fields = [...definition.fields];
  const names = new Set(fields.map(({ name }) => name));
  const isNarrow = fields.length > 0 && !definition.flags.has('MAXTEXTFIELDS');
  let textFields = fields.filter(isSearchableText).length;
  while (args.left > 0) {
    if (fields.length === MAX_FIELDS) fail(`Schema is limited to ${MAX_FIELDS} fields`);
    const path = args.next();
    const isNamed = args.take('AS');
    const name = isNamed ? args.next(() => 'AS requires an argument') : path;
    if (names.has(name) && skipsKnown) return [];
    if (names.has(name)) fail(`Duplicate field in schema - ${name}`);
    const field = parseField(args, path, name, isJson);
    if (isSearchableText(field) && ++textFields > NARROW_TEXT_FIELDS) {
      if (textFields > MAX_TEXT_FIELDS) fail(`Schema is limited to ${MAX_TEXT_FIELDS} TEXT fields`);
      if (isNarrow) fail('Cannot add more fields. Declare index with wide fields to allow adding unlimited fields');
    }
    // Redis checks only the paths that it must know the order of, for phrases, and only those that have a name.
    if (isJson && isNamed && isSearchableText(field) && !definition.flags.has('NOOFFSETS') && !isJsonPath(path))
      fail(`Invalid JSONPath '${path}' in attribute '${name}' in index '${definition.name}'`);
    if (isJson && field.flags.has('SORTABLE')) field.flags.add('UNF');
    names.add(name);
    fields.push(field);
  }
  return fields.slice(definition.fields.length);
}
