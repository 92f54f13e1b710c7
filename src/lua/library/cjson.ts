import { INT32_MAX } from '../../data/integer';
import { charge } from '../limits';
import { failure, type LuaError } from '../machine';
import { formatNumber, toInt } from '../numbers';
import { Table } from '../table';
import { isTrue, typeOf, type Native, type Value } from '../values';
import { badArgument, intAt, optionAt, stringAt } from './arguments';
import { JsonDecoder, MAX_JSON_DEPTH } from './json-decoder';
import { TextBuilder } from './text-builder';

const { isFinite, isInteger } = Number;

const NEEDS_ESCAPE = /[^ !#-.0-[\]-~\x80-\xff]/g;

type Switch = boolean | 'null';

const ARRAY_MARK = '__is_cjson_array';
const ARRAY_METATABLE = Table.of({ [ARRAY_MARK]: true }).freeze();

class Settings {
  convertsSparse: Switch = false;
  sparseRatio = 2;
  sparseSafe = 10;
  encodeDepth = 1000;
  decodeDepth = 1000;
  precision = 14;
  keepsBuffer: Switch = true;
  encodesInvalid: Switch = false;
  decodesInvalid: Switch = true;
  marksArrays: Switch = false;

  /** Whether a metatable can say that a table is an array, even an empty one. */
  constructor(readonly knowsMarks: boolean) {}
}

const escape = (char: string): string =>
  char === '/' ? '\\/' : char === '\x7f' ? '\\u007f' : JSON.stringify(char).slice(1, -1);

const cannotEncode = (value: Value, why: string): LuaError => failure(`Cannot serialise ${typeOf(value)}: ${why}`);

class JsonEncoder extends TextBuilder {
  constructor(private readonly settings: Settings) {
    super();
  }

  value(value: Value, depth: number): void {
    if (typeof value === 'string') this.string(value);
    else if (typeof value === 'number') this.add(this.number(value));
    else if (typeof value === 'boolean') this.add(`${value}`);
    else if (value === undefined || value === null) this.add('null');
    else if (value instanceof Table) this.table(value, depth + 1);
    else throw cannotEncode(value, 'type not supported');
  }

  private string(text: string): void {
    charge(text.length >> 2);
    this.add(`"${text.replace(NEEDS_ESCAPE, escape)}"`);
  }

  private number(value: number): string {
    const { encodesInvalid, precision } = this.settings;
    if (isFinite(value)) return formatNumber(value, precision);
    if (!encodesInvalid) throw cannotEncode(value, 'must not be NaN or Inf');
    return encodesInvalid === 'null' ? 'null' : value !== value ? 'nan' : formatNumber(value);
  }

  /** The highest index if the table is to be a JSON array, or else 0. */
  private arrayLength(table: Table): number {
    let highest = 0;
    let count = 0;
    for (let at = table.seek(0); at >= 0; at = table.seek(at + 1), count++) {
      const key = table.keyAt(at);
      if (typeof key !== 'number' || !isInteger(key) || key < 1) return 0;
      // Redis holds this in a 32-bit integer.
      if (key > highest) highest = Math.max(toInt(key), 0);
    }
    const { convertsSparse, sparseRatio, sparseSafe } = this.settings;
    if (sparseRatio === 0 || highest <= count * sparseRatio || highest <= sparseSafe) return highest;
    if (convertsSparse) return 0;
    throw cannotEncode(table, 'excessively sparse array');
  }

  private table(table: Table, depth: number): void {
    if (depth > this.settings.encodeDepth || depth > MAX_JSON_DEPTH) {
      throw failure(`Cannot serialise, excessive nesting (${depth})`);
    }
    const isMarked = this.settings.knowsMarks && isTrue(table.metatable?.get(ARRAY_MARK));
    const length = isMarked ? table.length : this.arrayLength(table);
    if (isMarked && length === 0) return this.add('[]');
    for (let i = 1; i <= length; i++) {
      this.add(i === 1 ? '[' : ',');
      this.value(table.get(i), depth);
    }
    if (length > 0) return this.add(']');
    let separator = '{';
    for (let at = table.seek(0); at >= 0; at = table.seek(at + 1), separator = ',') {
      const key = table.keyAt(at);
      if (typeof key !== 'string' && typeof key !== 'number') {
        throw cannotEncode(key, 'table key must be a number or string');
      }
      this.add(separator);
      if (typeof key === 'string') this.string(key);
      else this.add(`"${this.number(key)}"`);
      this.add(':');
      this.value(table.valueAt(at), depth);
    }
    this.add(separator === '{' ? '{}' : '}');
  }
}

/** Reads the new value of a setting from an argument. */
type Option = readonly [name: keyof Settings, read: (args: Value[], position: number) => number | Switch];

const integer = (name: keyof Settings, least: number, most = INT32_MAX): Option => [
  name,
  (args, position) => {
    const value = intAt(args, position);
    if (value < least || value > most) throw badArgument(0, `expected integer between ${least} and ${most}`);
    return value;
  },
];

const toggle = (name: keyof Settings, ...more: 'null'[]): Option => [
  name,
  (args, position) => {
    const given = args[position];
    if (typeof given === 'boolean') return given;
    const word = optionAt(args, position, ['off', 'on', ...more]);
    return word === 'null' ? word : word === 'on';
  },
];

function onlyArgument(args: Value[]): Value {
  if (args.length !== 1) throw badArgument(0, 'expected 1 argument');
  return args[0];
}

/** A cjson module with settings of its own. */
export function cjsonLibrary(knowsMarks = false): Table {
  const settings = new Settings(knowsMarks);
  const configure =
    (...options: Option[]): Native =>
    (args) => {
      if (args.length > options.length) throw badArgument(options.length, 'found too many arguments');
      return options.map(([name, read], position) => {
        if (args[position] !== undefined) Object.assign(settings, { [name]: read(args, position) });
        return settings[name];
      });
    };
  return Table.of({
    encode: (args) => {
      const encoder = new JsonEncoder(settings);
      encoder.value(onlyArgument(args), 0);
      return encoder.finish();
    },
    decode: (args) => {
      onlyArgument(args);
      const mark = settings.marksArrays ? ARRAY_METATABLE : undefined;
      return new JsonDecoder(stringAt(args, 0), settings.decodeDepth, settings.decodesInvalid === true, mark).decode();
    },
    encode_sparse_array: configure(toggle('convertsSparse'), integer('sparseRatio', 0), integer('sparseSafe', 0)),
    encode_max_depth: configure(integer('encodeDepth', 1)),
    decode_max_depth: configure(integer('decodeDepth', 1)),
    encode_number_precision: configure(integer('precision', 1, 14)),
    encode_keep_buffer: configure(toggle('keepsBuffer')),
    encode_invalid_numbers: configure(toggle('encodesInvalid', 'null')),
    decode_invalid_numbers: configure(toggle('decodesInvalid')),
    ...(knowsMarks && { decode_array_with_array_mt: configure(toggle('marksArrays')) }),
    new: () => cjsonLibrary(knowsMarks),
    null: null,
    _NAME: 'cjson',
    _VERSION: '2.1.0',
  });
}
