import { Dict } from '../../data/dict';
import type { Keyspace } from '../../kernel/keyspace';
import type { Bytes } from '../../protocol/reply';
import { bytesOfKey } from './estimate';

/** What a write counts for on top of its arguments. */
const DRIFT_PER_WRITE = 256;
/** Measuring a collection takes a while, so that waits until the writes to it could amount to this share of its size. */
const TOLERATED_DRIFT = 1 / 16;

/** The estimated size of each key in a keyspace, kept up to date at a constant cost for each write. */
export class MemoryLedger {
  total = 0;
  private readonly sizes = new Dict<number>();
  /** For keys written since they were measured, how many bytes that may have been. */
  private readonly drifts = new Dict<number>();

  constructor(private readonly keyspace: Keyspace) {
    for (const key of keyspace.values.keys()) this.measure(key);
  }

  noteWrite(key: Bytes, argumentBytes: number): void {
    const drift = (this.drifts.get(key) ?? 0) + argumentBytes + DRIFT_PER_WRITE;
    const value = this.keyspace.values.get(key);
    const isCostly = typeof value === 'object' && value.type !== 'string' && value.type !== 'list';
    if (isCostly && drift < (this.sizes.get(key) ?? 0) * TOLERATED_DRIFT) this.drifts.set(key, drift);
    else this.measure(key);
  }

  /** Makes the total exact. */
  settle(): void {
    for (const key of this.drifts.keys()) this.measure(key);
  }

  private measure(key: Bytes): void {
    const value = this.keyspace.values.get(key);
    const bytes = value === undefined ? 0 : bytesOfKey(key, value);
    this.total += bytes - (this.sizes.get(key) ?? 0);
    this.drifts.delete(key);
    if (value === undefined) this.sizes.delete(key);
    else this.sizes.set(key, bytes);
  }
}
