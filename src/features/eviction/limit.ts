import type { Database } from '../../kernel/database';
import type { Keyspace } from '../../kernel/keyspace';
import type { Server } from '../../kernel/server';
import type { Bytes } from '../../protocol/reply';
import { topologyOf } from '../replication/topology';
import { STARTUP_BYTES } from './estimate';
import type { Frequencies } from './frequencies';
import { MemoryLedger } from './ledger';

/** Redis keeps its best candidates between evictions. A wider sample each time chooses as well. */
const CANDIDATES_PER_SAMPLE = 16;

/** Enforces `maxmemory`. It exists only while there is a limit. */
export class MemoryLimit {
  /** Whether the limit was exceeded as the present top-level command began. */
  isExceeded = false;
  private readonly ledgers = new WeakMap<Keyspace, MemoryLedger>();
  /** Under an LRM policy, when each key was last changed, in the unit of `usedAt`. */
  private readonly changedAt = new WeakMap<Keyspace, Map<Bytes, number>>();

  constructor(
    private readonly server: Server,
    private readonly owner: { frequencies?: Frequencies; evictedKeys: number },
  ) {}

  noteWrite(keyspace: Keyspace, key: Bytes): void {
    const ledger = this.ledgers.get(keyspace);
    const args = this.server.executing?.args ?? [];
    // Each of MSET's keys comes here with the same arguments, so they are not all read each time.
    ledger?.noteWrite(key, args.length * (args.at(-1)?.length ?? 0));
    if (!this.server.config['maxmemory-policy'].endsWith('lrm')) return;
    const times = this.changedAt.get(keyspace) ?? new Map<Bytes, number>();
    this.changedAt.set(keyspace, times);
    if (keyspace.values.has(key)) times.set(key, this.server.stamp / 1000);
    else times.delete(key);
  }

  measure(): number {
    for (const db of this.server.databases) this.ledgerOf(db).settle();
    return this.estimate();
  }

  /** Evicts keys, as the policy allows, until the data fits. */
  enforce(): void {
    const { server } = this;
    // A replica holds what its master does.
    if (topologyOf(server)?.role === 'replica') return;
    const { maxmemory } = server.config;
    this.isExceeded = this.estimate() > maxmemory && this.measure() > maxmemory;
    while (this.isExceeded && !server.holdsWrites && this.evictOne()) this.isExceeded = this.estimate() > maxmemory;
  }

  private estimate(): number {
    return this.server.databases.reduce((bytes, db) => bytes + this.ledgerOf(db).total, STARTUP_BYTES);
  }

  private ledgerOf({ keyspace }: Database): MemoryLedger {
    let ledger = this.ledgers.get(keyspace);
    if (!ledger) this.ledgers.set(keyspace, (ledger = new MemoryLedger(keyspace)));
    return ledger;
  }

  private evictOne(): boolean {
    const [scope, order] = this.server.config['maxmemory-policy'].split('-');
    if (scope === 'noeviction') return false;
    let victim: { db: Database; key: Bytes; worth: number } | undefined;
    for (const db of this.server.databases) {
      for (const key of this.candidates(db.keyspace, scope === 'volatile')) {
        const worth = this.worthOf(db.keyspace, key, order);
        if (!victim || worth < victim.worth) victim = { db, key, worth };
      }
    }
    if (!victim) return false;
    victim.db.keyspace.delete(victim.key);
    this.owner.evictedKeys++;
    victim.db.changed(victim.key, 'evicted', 'evicted', 0);
    return true;
  }

  private candidates({ values, expiries }: Keyspace, mustExpire: boolean): Bytes[] {
    if ((mustExpire ? expiries : values).size === 0) return [];
    const count = Math.min(this.server.config['maxmemory-samples'] * CANDIDATES_PER_SAMPLE, values.size);
    const keys = this.server.random.distinct(count, values.size).map((slot) => values.keyAt(slot));
    return mustExpire ? [...keys.filter((key) => expiries.get(key) !== undefined), expiries.earliestKey] : keys;
  }

  private worthOf(keyspace: Keyspace, key: Bytes, order: string): number {
    const changedAt = order === 'lrm' ? this.changedAt.get(keyspace)?.get(key) : undefined;
    if (order === 'lru' || order === 'lrm') return changedAt ?? keyspace.usedAt[keyspace.values.slotOf(key)];
    if (order === 'ttl') return Number(keyspace.expiries.get(key));
    return (order === 'lfu' ? this.owner.frequencies?.of(keyspace, key) : undefined) ?? this.server.random.next();
  }
}
