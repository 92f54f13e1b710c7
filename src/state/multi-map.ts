/** Sets of values by key, in order of arrival. A key with no values is not kept. */
export class MultiMap<K, V> extends Map<K, Set<V>> {
  add(key: K, value: V): void {
    const values = this.get(key);
    if (values) values.add(value);
    else this.set(key, new Set([value]));
  }

  remove(key: K, value: V): void {
    const values = this.get(key);
    if (values?.delete(value) && values.size === 0) this.delete(key);
  }
}
