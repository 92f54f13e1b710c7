import { BadShape, kindOf } from '../data/plain/text';
import type { Value } from '../data/value';
import type { Config } from '../kernel/config/definitions';
import type { Server } from '../kernel/server';
import type { PlainContext, ValueTypes } from '../kernel/value-types';
import type { PlainValue } from './shapes';

const EXPIRY_TAGS = ['$value', '$ttl'];

/** Turns a server's values into plain ones and back, each by its type's own form. */
export class PlainValues implements PlainContext {
  readonly config: Config;
  private readonly types: ValueTypes;

  constructor(
    server: Server,
    readonly now: number,
  ) {
    this.config = server.config;
    this.types = server.modules.types;
  }

  readonly isTag = (name: string): boolean => EXPIRY_TAGS.includes(name) || this.types.tagged(name) !== undefined;

  toPlain(value: Value): PlainValue {
    return this.types.of(value).plain.to(value, this) as PlainValue;
  }

  toValue(source: unknown): Value {
    const tag = kindOf(source) === 'Object' ? Object.keys(source as object).find(this.isTag) : undefined;
    if (tag === '$value' || (tag === '$ttl' && Object.hasOwn(source as object, '$value')))
      throw new BadShape('$value cannot hold another $value');
    if (tag === '$ttl') throw new BadShape('$ttl goes beside $value, as in { $value: value, $ttl: 60 }');
    const type = tag === undefined ? this.types.accepting(source) : this.types.tagged(tag);
    if (!type) throw new BadShape(`expected a plain object, not ${kindOf(source)}`);
    const value = type.plain.from(source, this, tag);
    const tooNew = this.types.tooNew(value);
    if (tooNew) throw new BadShape(`it has ${tooNew}`);
    return value;
  }
}
