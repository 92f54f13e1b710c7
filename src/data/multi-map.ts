import type { Bytes } from '../protocol/reply';
import { Dict } from './dict';

/** Sets of values by key, in order of arrival. A key with no values is not kept. */
export class MultiMap<V> extends Dict<Set<V>> {
  add(key: Bytes, value: V): void {
    const values = this.get(key);
    if (values) values.add(value);
    else this.set(key, new Set<V>().add(value));
  }

  remove(key: Bytes, value: V): void {
    const values = this.get(key);
    if (values?.delete(value) && values.size === 0) this.delete(key);
  }
}
