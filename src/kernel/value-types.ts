import { typeOf, type Value } from '../data/value';
import { ReplyError, type Bytes } from '../protocol/reply';
import { RdbError, unrepresentable } from '../rdb/codes';
import { TYPE, type Begin } from '../rdb/format';
import type { Input } from '../rdb/input';
import { ModuleInput, ModuleOutput, type ModuleType } from '../rdb/modules';
import type { Output } from '../rdb/output';
import type { Config } from './config/definitions';
import type { Database } from './database';
import type { Loader } from './module-set';

/** How one of Redis's own types is laid out in a file and in DUMP. */
export interface NativeForm<T> {
  /** By the byte that names a layout. A collection may come out empty. They throw an RdbError. */
  readonly layouts: Readonly<Record<number, (input: Input, config: Config) => T>>;
  /** In a layout that a server with this version of the format reads. */
  write(output: Output, value: T, begin: Begin, rdbVersion: number): void;
}

/** The same for a type that Redis gets from a module. Its `name` is also what TYPE answers. */
export interface ModuleForm<T> extends ModuleType {
  read(input: ModuleInput): T;
  write(output: ModuleOutput, value: T): void;
}

export interface PlainContext {
  readonly config: Config;
  readonly now: number;
  /** Whether an object with a property of this name stands for something other than a hash. */
  isTag(name: string): boolean;
}

/** How `seed` and `dump` spell a type. */
export interface PlainForm<T> {
  /** The `$names` that mark an object as one of this type. */
  readonly tags?: readonly string[];
  /** Whether a value without a tag is of this type. */
  accepts?(source: unknown): boolean;
  /** Throws an Error that says what is wrong with the shape. */
  from(source: unknown, context: PlainContext, tag?: string): T;
  to(value: T, context: PlainContext): unknown;
}

/** All that the rest of the server needs to know of a kind of value. */
export interface ValueType<T extends Value = Value> {
  /** The `type` of its values. */
  readonly name: string;
  readonly rdb: NativeForm<T> | ModuleForm<T>;
  readonly plain: PlainForm<T>;
  /** Set on a module's type that COPY does not work on. */
  readonly refusesCopy?: boolean;
  /** What of a value an older version of the format, and so the server that writes it, cannot hold. */
  tooNew?(value: T, rdbVersion: number): string | undefined;
  /** For a value that has `expiries`: removes the elements that are past their time, and reports that. */
  expireElements?(db: Database, key: Bytes, value: T): void;
}

const nameOfLayout = (layout: number): string => Object.entries(TYPE).find(([, byte]) => byte === layout)?.[0] ?? '';

/** The types of a profile. */
export class ValueTypes {
  private readonly byName = new Map<string, ValueType>();
  private readonly byTag = new Map<string, ValueType>();
  private readonly layouts: Record<number, NativeForm<Value>['layouts'][number] | undefined> = {};

  constructor(
    private readonly loader: Loader,
    private readonly rdbVersion: number,
  ) {}

  add(type: ValueType): void {
    this.byName.set(type.name, type);
    for (const tag of type.plain.tags ?? []) this.byTag.set(tag, type);
    if ('layouts' in type.rdb) Object.assign(this.layouts, type.rdb.layouts);
  }

  of(value: Value): ValueType {
    const type = this.named(typeOf(value));
    if (!type) throw new TypeError(`redis-double: this server has no type ${typeOf(value)}`);
    return type;
  }

  tagged(tag: string): ValueType | undefined {
    if (!this.byTag.has(tag) && tag.startsWith('$')) this.loader.loadOwnerOf(tag);
    return this.byTag.get(tag);
  }

  accepting(source: unknown): ValueType | undefined {
    for (const type of this.byName.values()) if (type.plain.accepts?.(source)) return type;
    return undefined;
  }

  /** Reads the value that follows a layout's byte. Throws an RdbError. */
  read(input: Input, layout: number, config: Config): Value {
    if (layout === TYPE.module) return this.readFromModule(new ModuleInput(input));
    if (!this.layouts[layout]) this.loader.loadOwnerOf(nameOfLayout(layout));
    const read = this.layouts[layout];
    if (!read && layout === TYPE.array) throw new RdbError('it holds an array, which needs Redis 8.8');
    if (!read) throw unrepresentable(`a record of the unknown type ${layout}`);
    const value = read(input, config);
    const tooNew = this.tooNew(value);
    if (tooNew) throw new RdbError(`it holds ${tooNew}`);
    return value;
  }

  /** What of a value this version cannot hold, if anything. */
  tooNew(value: Value): string | undefined {
    const type = this.named(typeOf(value));
    return type ? type.tooNew?.(value, this.rdbVersion) : `the type ${typeOf(value)}, which this server lacks`;
  }

  /** A file has a key with each value, and a payload none. */
  write(output: Output, value: Value, key?: Bytes): void {
    const begin: Begin = (layout) => {
      output.byte(layout);
      if (key !== undefined) output.string(key);
    };
    const { rdb } = this.of(value);
    if ('layouts' in rdb) return rdb.write(output, value, begin, this.rdbVersion);
    begin(TYPE.module);
    const items = new ModuleOutput(output, rdb, key === undefined);
    rdb.write(items, value);
    items.end();
  }

  private named(name: string): ValueType | undefined {
    if (!this.byName.has(name)) this.loader.loadOwnerOf(name);
    return this.byName.get(name);
  }

  private readFromModule(input: ModuleInput): Value {
    const { name, version } = input.type;
    const rdb = this.named(name)?.rdb;
    if (!rdb) throw new RdbError(`it holds a value of the module type ${name}, whose module this server does not have`);
    if ('layouts' in rdb || rdb.version !== version) {
      throw unrepresentable(`a value of the module type ${name}, version ${version}`);
    }
    try {
      const value = rdb.read(input);
      input.end();
      return value;
    } catch (error) {
      throw error instanceof ReplyError ? unrepresentable(`a malformed or oversized ${name} value`) : error;
    }
  }
}
