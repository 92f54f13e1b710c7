// A module's data is an id, then tagged items. The id packs the type's nine-letter name and a ten-bit version.
import type { Int64 } from '../data/integer';
import type { Bytes } from '../protocol/reply';
import { damaged, unrepresentable } from './codes';
import type { Input } from './input';
import type { Output } from './output';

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

/** Passes over a module's own state if that is only counters. Text would be a definition, such as a search index. */
export function skipModuleData(input: Input): void {
  const { name } = readModuleType(input);
  for (let tag = input.number(); tag !== TAG.end; tag = input.number()) {
    if (tag !== TAG.signed && tag !== TAG.unsigned) throw unrepresentable(`data of the module type ${name}`);
    input.number();
  }
}
