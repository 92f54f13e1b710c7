import { Dict } from '../../data/dict';
import type { Keyspace } from '../../kernel/keyspace';
import type { Server } from '../../kernel/server';
import type { Bytes } from '../../protocol/reply';

const INITIAL_COUNTER = 5;
const MAX_COUNTER = 255;
const MINUTE = 60_000;

interface Counter {
  readonly value: number;
  readonly minute: number;
  /** The command that last raised it, since one command may look a key up twice. */
  readonly call: number;
}

/** The logarithmic access counters of the LFU policies. It exists only while one is selected. */
export class Frequencies {
  private readonly counters = new WeakMap<Keyspace, Dict<Counter>>();

  constructor(private readonly server: Server) {}

  /** A key that has not been used since the policy was selected has 0. */
  of(keyspace: Keyspace, key: Bytes): number {
    const counter = this.countersOf(keyspace).get(key);
    if (!counter) return 0;
    const decayTime = this.server.config['lfu-decay-time'];
    const idleMinutes = Math.max(this.minute - counter.minute, 0);
    return Math.max(counter.value - (decayTime === 0 ? 0 : Math.floor(idleMinutes / decayTime)), 0);
  }

  set(keyspace: Keyspace, key: Bytes, value = INITIAL_COUNTER): void {
    this.countersOf(keyspace).set(key, { value, minute: this.minute, call: this.server.stats.commandsProcessed });
  }

  /** The higher a counter, the less likely it is to rise. */
  noteUse(keyspace: Keyspace, key: Bytes): void {
    const { config, random, stats } = this.server;
    if (this.countersOf(keyspace).get(key)?.call === stats.commandsProcessed) return;
    const value = this.of(keyspace, key);
    const odds = Math.max(value - INITIAL_COUNTER, 0) * config['lfu-log-factor'] + 1;
    this.set(keyspace, key, value < MAX_COUNTER && random.next() * odds < 1 ? value + 1 : value);
  }

  noteWrite(keyspace: Keyspace, key: Bytes): void {
    if (!keyspace.values.has(key)) this.countersOf(keyspace).delete(key);
  }

  private get minute(): number {
    return Math.floor(this.server.stamp / MINUTE);
  }

  private countersOf(keyspace: Keyspace): Dict<Counter> {
    let counters = this.counters.get(keyspace);
    if (!counters) this.counters.set(keyspace, (counters = new Dict()));
    return counters;
  }
}
