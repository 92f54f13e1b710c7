import type { Database } from '../../kernel/database';
import { Keyspace } from '../../kernel/keyspace';
import type { Server } from '../../kernel/server';
import type { Switch } from '../../kernel/switchboard';
import type { Write } from '../../kernel/writes';
import type { Bytes } from '../../protocol/reply';
import { renameLinks } from './compaction';
import { LabelIndex } from './labels';
import { TimeSeries } from './series';

/** Follows the writes, to keep each series' name, its links and the index of labels true. Without a series it rests. */
export class Catalog {
  /** An index goes with its keyspace. None is kept while the catalog rests. */
  private indexes = new WeakMap<Keyspace, LabelIndex>();
  /** RENAME reports the key that it makes before the one that it removes. */
  private lastNewKey: Bytes = '';
  private readonly listener: Switch;

  constructor(private readonly server: Server) {
    this.listener = server.writes.add((write) => this.follow(write));
    const wake = (arrival: unknown): void => {
      if (arrival instanceof TimeSeries || arrival instanceof Keyspace) this.listener.set(true);
    };
    server.arrivals.add(wake).set(true);
    for (const db of server.databases) if (db.size > 0) this.indexOf(db);
    this.restIfIdle();
  }

  /** Wakes the catalog, so that even an empty index stays true and the keys are scanned only once. */
  indexOf({ keyspace }: Database): LabelIndex {
    return this.indexes.get(keyspace) ?? this.takeIn(keyspace);
  }

  private takeIn(keyspace: Keyspace): LabelIndex {
    const { values } = keyspace;
    const index = new LabelIndex(keyspace);
    for (let slot = 0; slot < values.size; slot++) {
      const value = values.valueAt(slot);
      if (!(value instanceof TimeSeries)) continue;
      value.name = values.keyAt(slot);
      index.update(value.name);
    }
    this.indexes.set(keyspace, index);
    this.listener.set(true);
    return index;
  }

  private restIfIdle(): void {
    if (this.server.databases.some(({ keyspace }) => this.indexes.get(keyspace)?.isEmpty === false)) return;
    this.indexes = new WeakMap();
    this.listener.set(false);
  }

  private follow(write: Write): void {
    if (write.kind === 'database') {
      this.indexOf(write.db);
      return this.restIfIdle();
    }
    if (write.kind === 'flush') return this.restIfIdle();
    const { db, key, event } = write;
    if (event === 'overwritten' || event === 'type_changed') return;
    if (event === 'new') return void (this.lastNewKey = key);
    if (event === 'rename_from') renameLinks(db, this.lastNewKey);
    const series = db.keyspace.values.get(key);
    if (series instanceof TimeSeries) {
      this.indexOf(db).update(key, event);
      if (event === 'copy_to') Object.assign(series, { source: undefined, rules: [] });
      series.name = key;
    } else {
      const index = this.indexes.get(db.keyspace);
      if (!index || index.isEmpty) return;
      index.update(key, event);
      // A series that is on its way to another key has not been indexed there yet.
      if (index.isEmpty && event !== 'rename_from' && event !== 'move_from') this.restIfIdle();
    }
  }
}
