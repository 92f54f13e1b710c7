import { asRecord, BadShape, kindOf, nameToBytes, scalarToBytes } from '../../data/plain/text';
import type { StoredValue } from '../../data/value';
import type { Config } from '../../kernel/config/definitions';
import type { ModuleForm, ValueType } from '../../kernel/value-types';
import type { Bytes } from '../../protocol/reply';
import { Input } from '../../rdb/input';
import { ModuleInput, ModuleOutput } from '../../rdb/modules';
import { Output } from '../../rdb/output';

export function asList(source: unknown): unknown[] {
  if (!Array.isArray(source)) throw new BadShape(`expected an array or a dump's Buffer, not ${kindOf(source)}`);
  return source;
}

export const itemsOf = (source: unknown): Bytes[] => asList(source).map(scalarToBytes);

/** From an object such as `{ tea: 3, cake: 1 }`. */
export function countsOf(source: unknown): [item: Bytes, count: number][] {
  return Object.entries(asRecord(source)).map(([item, count]) => {
    if (Number.isInteger(count) && count === (count as number) >>> 0) return [nameToBytes(item), count];
    throw new BadShape(`the count of ${JSON.stringify(item)} must be a whole number from 0 to 4294967295`);
  });
}

function toBytes<T>(rdb: ModuleForm<T>, sketch: T): Buffer {
  const output = new Output(true);
  const items = new ModuleOutput(output, rdb);
  rdb.write(items, sketch);
  items.end();
  return Buffer.concat(output.chunks);
}

function fromBytes<T>(rdb: ModuleForm<T>, bytes: Uint8Array): T {
  const items = new ModuleInput(new Input(Buffer.from(bytes)));
  if (items.type.name !== rdb.name) throw new BadShape('the Buffer is not a dump of this type');
  const sketch = rdb.read(items);
  items.end();
  return sketch;
}

/** A sketch does not hold what was put into it, so its dump is bytes. A seed may give either those or the contents. */
export function sketchType<T extends StoredValue>(
  tag: string,
  rdb: ModuleForm<T>,
  fromContents: (source: unknown, config: Config) => T,
): ValueType<T> {
  return {
    name: rdb.name,
    rdb,
    refusesCopy: true,
    plain: {
      tags: [tag],
      from(source, { config }) {
        const content = asRecord(source, tag)[tag];
        return kindOf(content) === 'Uint8Array' ? fromBytes(rdb, content as Uint8Array) : fromContents(content, config);
      },
      to: (sketch) => ({ [tag]: toBytes(rdb, sketch) }),
    },
  };
}
