// A module's data is an id, then tagged items. The id packs the type's nine-letter name and a ten-bit version.
import type { Int64 } from '../data/integer';
import { fromBuffer, toBuffer } from '../protocol/bytes';
import type { Bytes } from '../protocol/reply';
import { damaged, unrepresentable } from './codes';
import { Input } from './input';
import { Output } from './output';

const ALPHABET = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_';
const TAG = { end: 0, signed: 1, unsigned: 2, float: 3, double: 4, string: 5 } as const;

export interface ModuleType {
  readonly name: string;
  readonly version: number;
}

function readModuleType(input: Input): ModuleType {
  const id = BigInt(input.number());
  const letters = Array.from({ length: 9 }, (_, i) => ALPHABET[Number((id >> BigInt(58 - 6 * i)) & 63n)]);
  return { name: letters.join(''), version: Number(id & 1023n) };
}

function writeModuleType(output: Output, { name, version }: ModuleType): void {
  const letters = [...name].reduce((id, letter) => (id << 6n) | BigInt(ALPHABET.indexOf(letter)), 0n);
  output.number((letters << 10n) | BigInt(version));
}

/** Reads the items of one value. Each method throws an RdbError if another kind of item comes next. */
export class ModuleInput {
  readonly type: ModuleType;

  constructor(private readonly input: Input) {
    this.type = readModuleType(input);
  }

  unsigned(): number {
    return this.after(TAG.unsigned).length();
  }

  /** The same item with all its 64 bits, read as a signed number. */
  integer(): Int64 {
    return this.after(TAG.unsigned).signedNumber();
  }

  double(): number {
    return this.after(TAG.double).double();
  }

  string(): Bytes {
    return this.after(TAG.string).string();
  }

  blob(): Buffer {
    return this.after(TAG.string).blob();
  }

  end(): void {
    this.after(TAG.end);
  }

  private after(tag: number): Input {
    if (this.input.number() !== tag) throw damaged("a module's data is malformed");
    return this.input;
  }
}

/** Writes the items of one value. */
export class ModuleOutput {
  constructor(
    private readonly output: Output,
    type: ModuleType,
    /** Whether this is for DUMP or MIGRATE, and not for a file. */
    readonly isPayload = false,
  ) {
    writeModuleType(output, type);
  }

  unsigned(value: Int64): void {
    this.after(TAG.unsigned).number(value);
  }

  double(value: number): void {
    this.after(TAG.double).double(value);
  }

  string(value: Bytes): void {
    this.after(TAG.string).string(value);
  }

  blob(value: Buffer): void {
    this.after(TAG.string).blob(value);
  }

  end(): void {
    this.after(TAG.end);
  }

  private after(tag: number): Output {
    this.output.number(tag);
    return this.output;
  }
}

const KIND_PREFIX = 'module:';

/** The kind of extras that holds a module type's own state: the records of it, as they stand in a file. */
export const moduleDataKind = (name: string): string => KIND_PREFIX + name;

export const isModuleDataKind = (kind: string): boolean => kind.startsWith(KIND_PREFIX);

/** Takes a record of a module's own state, whole. It gives no bytes for one of only counters, which need not be kept. */
export function takeModuleData(input: Input): [name: string, record?: Bytes] {
  const rest = input.rest;
  const { name } = readModuleType(input);
  let isOnlyCounters = true;
  for (let tag = input.number(); tag !== TAG.end; tag = input.number()) {
    if (tag === TAG.string) input.string();
    else if (tag === TAG.double || tag === TAG.float) input.skip(tag === TAG.double ? 8 : 4);
    else if (tag === TAG.signed || tag === TAG.unsigned) input.number();
    else throw damaged("a module's data is malformed");
    isOnlyCounters &&= tag === TAG.signed || tag === TAG.unsigned;
  }
  return isOnlyCounters ? [name] : [name, fromBuffer(rest.subarray(0, rest.length - input.remaining))];
}

export function readModuleData<T>(record: Bytes, { name, version }: ModuleType, read: (input: ModuleInput) => T): T {
  const input = new ModuleInput(new Input(toBuffer(record)));
  if (input.type.version !== version) {
    throw unrepresentable(`data of the module type ${name}, version ${input.type.version}`);
  }
  input.unsigned();
  const data = read(input);
  input.end();
  return data;
}

/** `moment` tells Redis whether the module reads it before the keys (1) or after them (2). */
export function writeModuleData(type: ModuleType, moment: number, write: (output: ModuleOutput) => void): Bytes {
  const output = new Output(false);
  const items = new ModuleOutput(output, type);
  items.unsigned(moment);
  write(items);
  items.end();
  return fromBuffer(Buffer.concat(output.chunks));
}

/** A count, and then that many items. */
export function readList<T>(input: ModuleInput, read: (input: ModuleInput) => T): T[] {
  const items: T[] = [];
  for (let left = input.unsigned(); left > 0; left--) items.push(read(input));
  return items;
}
