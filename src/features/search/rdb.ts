// Index definitions and dictionaries, as the module keeps them in a file: each kind is one record, ahead of the keys.
import type { Extras } from '../../kernel/module';
import { ReplyError, type Bytes } from '../../protocol/reply';
import { damaged, unrepresentable } from '../../rdb/codes';
import {
  moduleDataKind,
  readList,
  readModuleData,
  writeModuleData,
  type ModuleInput,
  type ModuleOutput,
} from '../../rdb/modules';
import { parseExpression } from './expression/parser';
import {
  DEFAULT_TUNING,
  ELEMENT_TYPES,
  emptyDefinition,
  FIELD_TYPES,
  isSearchableText,
  METRICS,
  TUNING,
  type Definition,
  type Field,
  type FieldFlag,
  type IndexFlag,
  type VectorOptions,
} from './schema/definition';
import { isUnordered, selectsMany } from './store/json';
import { blobSizeOf } from './store/vectors';
import { languageNamed, LANGUAGES } from './text/languages';

export const INDEXES = { name: 'ft_index0', version: 24 };
export const DICTIONARIES = { name: 'scdtype00', version: 1 };

const BEFORE_KEYS = 1;
const AFTER_KEYS = 2;

/** An index has these bits unless it was given the option, and the next ones if it was. */
const WITHOUT_OPTION = { NOOFFSETS: 1, NOFIELDS: 2, NOFREQS: 16, NOHL: 64 };
const WITH_OPTION = { MAXTEXTFIELDS: 128, ASYNC: 2048, SKIPINITIALSCAN: 4096 };

/** Bits that say what else an index has. */
const HAS = {
  stopWords: 8,
  synonyms: 256,
  idleLimit: 512,
  phonetics: 1024,
  renamedField: 2 ** 14,
  vectors: 2 ** 15,
  suffixTrie: 2 ** 16,
  unorderedField: 2 ** 17,
  shapes: 2 ** 18,
  fieldWithoutEmpty: 2 ** 19,
};

const FIELD_BITS = {
  SORTABLE: 1,
  NOSTEM: 2,
  NOINDEX: 4,
  PHONETIC: 8,
  UNF: 32,
  WITHSUFFIXTRIE: 64,
  INDEXEMPTY: 256,
  INDEXMISSING: 512,
};
const UNORDERED_FIELD = 128;

const TAG_BITS = { usual: 6, caseSensitive: 1 };
const NO_TEXT_ID = 65535;
/** The idle limit of an index that is not temporary: -1 second, in milliseconds. */
const NO_IDLE_LIMIT = -1000;
/** An HNSW index is written as two tiers, the second of which is the graph. */
const ALGORITHMS = { flat: 0, graph: 1, tiered: 2 };

const bitsOf = (bits: Record<string, number>, holds: (name: string) => unknown): number =>
  Object.keys(bits).reduce((all, name) => (holds(name) ? all | bits[name] : all), 0);

const namesOf = <Name extends string>(bits: Record<Name, number>, value: number): Name[] =>
  (Object.keys(bits) as Name[]).filter((name) => value & bits[name]);

/** Most texts are written with a zero byte at their end. */
export const writeText = (output: ModuleOutput, text: Bytes): void => output.string(`${text}\0`);
export const readText = (input: ModuleInput): Bytes => input.string().slice(0, -1);

function writeOptional(output: ModuleOutput, text: Bytes | undefined): void {
  output.unsigned(+(text !== undefined));
  if (text !== undefined) writeText(output, text);
}

const readOptional = (input: ModuleInput): Bytes | undefined => (input.unsigned() ? readText(input) : undefined);

export function writeList<T>(
  output: ModuleOutput,
  items: readonly T[],
  write: (output: ModuleOutput, item: T) => void,
): void {
  output.unsigned(items.length);
  for (const item of items) write(output, item);
}

function readOneOf<T>(input: ModuleInput, choices: readonly T[]): T {
  const choice = choices[input.unsigned()];
  if (choice === undefined) throw damaged('a search index has an option that is not known');
  return choice;
}

function writeVector(output: ModuleOutput, options: VectorOptions, isMultiple: boolean): void {
  const { algorithm, type, dimensions, metric, tuning } = options;
  [
    blobSizeOf(options),
    ...(algorithm === 'FLAT' ? [ALGORITHMS.flat] : [ALGORITHMS.tiered, ALGORITHMS.graph, 0]),
    ELEMENT_TYPES.indexOf(type),
    dimensions,
    METRICS.indexOf(metric),
    +isMultiple,
    ...TUNING[algorithm].map((option) => tuning[option]),
  ].forEach((number) => output.unsigned(number));
}

function readVector(input: ModuleInput): VectorOptions {
  input.unsigned();
  const algorithm = readOneOf(input, ['FLAT', undefined, 'HNSW'] as const)!;
  if (algorithm === 'HNSW') for (let i = 0; i < 2; i++) input.unsigned();
  const [type, dimensions, metric] = [readOneOf(input, ELEMENT_TYPES), input.unsigned(), readOneOf(input, METRICS)];
  input.unsigned();
  const tuning = { ...DEFAULT_TUNING };
  for (const option of TUNING[algorithm]) tuning[option] = input.unsigned();
  return { algorithm, type, dimensions, metric, tuning };
}

const hasNoOrder = ({ keyType }: Definition, { type, path }: Field): boolean =>
  keyType === 'JSON' && type === 'TEXT' && isUnordered(path);

function writeField(output: ModuleOutput, field: Field, definition: Definition): void {
  const { name, path, type, flags } = field;
  const placeAmong = (isAlike: (other: Field) => boolean): number => definition.fields.filter(isAlike).indexOf(field);
  writeText(output, name);
  writeOptional(output, path === name ? undefined : path);
  output.unsigned(2 ** FIELD_TYPES.indexOf(type));
  output.unsigned(
    bitsOf(FIELD_BITS, (flag) => flags.has(flag as FieldFlag)) | (hasNoOrder(definition, field) ? UNORDERED_FIELD : 0),
  );
  output.unsigned(placeAmong((other) => other.flags.has('SORTABLE')));
  if (type === 'TEXT') {
    output.unsigned(isSearchableText(field) ? placeAmong(isSearchableText) : NO_TEXT_ID);
    output.double(field.weight);
  } else if (type === 'TAG') {
    output.unsigned(TAG_BITS.usual | (flags.has('CASESENSITIVE') ? TAG_BITS.caseSensitive : 0));
    output.string(field.separator || '\0');
  } else if (type === 'GEOSHAPE') {
    output.unsigned(+!flags.has('FLAT'));
  } else if (field.vector) {
    writeVector(output, field.vector, definition.keyType === 'JSON' && selectsMany(path));
  }
}

function readField(input: ModuleInput): Field {
  const name = readText(input);
  const path = readOptional(input) ?? name;
  const type = FIELD_TYPES[Math.log2(input.unsigned())];
  if (!type) throw unrepresentable('a search field of an unknown type');
  const flags = new Set<FieldFlag>(namesOf(FIELD_BITS, input.unsigned()));
  const field: Field = { name, path, type, flags, weight: 1, separator: '' };
  input.integer();
  if (type === 'TEXT') {
    input.unsigned();
    field.weight = input.double();
  } else if (type === 'TAG') {
    if (input.unsigned() & TAG_BITS.caseSensitive) flags.add('CASESENSITIVE');
    field.separator = input.string().replace('\0', '');
  } else if (type === 'GEOSHAPE') {
    if (input.unsigned() === 0) flags.add('FLAT');
  } else if (type === 'VECTOR') {
    field.vector = readVector(input);
  }
  return field;
}

function indexBits(definition: Definition): number {
  const { flags, fields } = definition;
  const has: Record<string, unknown> = {
    stopWords: definition.stopWords,
    synonyms: definition.synonyms.size,
    idleLimit: definition.idleLimit !== undefined,
    phonetics: fields.some((field) => field.flags.has('PHONETIC')),
    renamedField: fields.some(({ name, path }) => name !== path),
    vectors: fields.some(({ type }) => type === 'VECTOR'),
    suffixTrie: fields.some((field) => field.type === 'TEXT' && field.flags.has('WITHSUFFIXTRIE')),
    unorderedField: fields.some((field) => hasNoOrder(definition, field)),
    shapes: fields.some(({ type }) => type === 'GEOSHAPE'),
    fieldWithoutEmpty: fields.some((field) => ['TEXT', 'TAG'].includes(field.type) && !field.flags.has('INDEXEMPTY')),
  };
  const isGiven = (flag: string): boolean => flags.has(flag as IndexFlag);
  return (
    bitsOf(WITHOUT_OPTION, (flag) => !isGiven(flag)) | bitsOf(WITH_OPTION, isGiven) | bitsOf(HAS, (name) => has[name])
  );
}

function writeDefinition(output: ModuleOutput, definition: Definition): void {
  const { filter, languageField, scoreField, payloadField, stopWords, synonyms } = definition;
  writeText(output, definition.name);
  output.unsigned(indexBits(definition));
  writeList(output, definition.fields, (_, field) => writeField(output, field, definition));
  writeText(output, definition.keyType);
  writeList(output, definition.prefixes, writeText);
  for (const text of [filter, languageField, scoreField, payloadField]) writeOptional(output, text);
  output.double(definition.score);
  output.unsigned(LANGUAGES.indexOf(definition.language));
  output.unsigned(+definition.indexesAll);
  if (stopWords) writeList(output, stopWords, (_, word) => output.string(word));
  if (synonyms.size > 0) {
    writeList(output, [...synonyms], (_, [word, groups]) => {
      writeText(output, word);
      writeList(output, groups, writeText);
    });
  }
  output.unsigned(definition.idleLimit ?? NO_IDLE_LIMIT);
  writeList(output, [...definition.aliases], writeText);
}

function readDefinition(input: ModuleInput): Definition {
  const definition = emptyDefinition(readText(input));
  const bits = input.unsigned();
  for (const flag of [...namesOf(WITHOUT_OPTION, ~bits), ...namesOf(WITH_OPTION, bits)]) definition.flags.add(flag);
  for (const field of readList(input, readField)) definition.fields.push(field);
  definition.keyType = readText(input) === 'JSON' ? 'JSON' : 'HASH';
  definition.prefixes = readList(input, readText);
  for (const name of ['filter', 'languageField', 'scoreField', 'payloadField'] as const)
    definition[name] = readOptional(input);
  definition.score = input.double();
  definition.language = readOneOf(input, LANGUAGES);
  definition.indexesAll = input.unsigned() === 1;
  if (bits & HAS.stopWords) definition.stopWords = readList(input, () => input.string());
  if (bits & HAS.synonyms) readList(input, () => definition.synonyms.set(readText(input), readList(input, readText)));
  const idleLimit = Number(input.integer());
  if (bits & HAS.idleLimit) definition.idleLimit = idleLimit;
  for (const alias of readList(input, readText)) definition.aliases.add(alias);
  return checked(definition);
}

/** So that nothing fails once loading has begun to replace things. */
function checked(definition: Definition): Definition {
  try {
    languageNamed(definition.language);
    if (definition.filter !== undefined) parseExpression(definition.filter);
    return definition;
  } catch (error) {
    throw error instanceof ReplyError
      ? unrepresentable(`the search index '${definition.name}' (${error.message})`)
      : error;
  }
}

export function saveDefinitions(extras: Extras, definitions: readonly Definition[]): void {
  if (definitions.length === 0) return;
  const record = writeModuleData(INDEXES, BEFORE_KEYS, (output) => writeList(output, definitions, writeDefinition));
  extras.set(moduleDataKind(INDEXES.name), [record]);
}

export function loadDefinitions(extras: Extras): Definition[] {
  const records = extras.get(moduleDataKind(INDEXES.name)) ?? [];
  return records.flatMap((record) => readModuleData(record, INDEXES, (input) => readList(input, readDefinition)));
}

export function saveDictionaries(extras: Extras, dictionaries: ReadonlyMap<Bytes, ReadonlySet<Bytes>>): void {
  if (dictionaries.size === 0) return;
  const record = writeModuleData(DICTIONARIES, AFTER_KEYS, (output) =>
    writeList(output, [...dictionaries], (_, [name, words]) => {
      writeText(output, name);
      writeList(output, [...words], (_, word) => {
        writeText(output, word);
        output.double(1);
      });
    }),
  );
  extras.set(moduleDataKind(DICTIONARIES.name), [record]);
}

export function loadDictionaries(extras: Extras): Map<Bytes, Set<Bytes>> {
  const readWord = (input: ModuleInput): Bytes => [readText(input), input.double()][0] as Bytes;
  const readOne = (input: ModuleInput): [Bytes, Set<Bytes>] => [readText(input), new Set(readList(input, readWord))];
  const records = extras.get(moduleDataKind(DICTIONARIES.name)) ?? [];
  return new Map(
    records.flatMap((record) => readModuleData(record, DICTIONARIES, (input) => readList(input, readOne))),
  );
}
