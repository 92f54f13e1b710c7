import type { Database } from '../../kernel/database';
import type { Keyspace } from '../../kernel/keyspace';
import type { Server } from '../../kernel/server';
import type { Write } from '../../kernel/writes';
import type { Bytes } from '../../protocol/reply';
import { renameLinks } from './compaction';
import { LabelIndex } from './labels';
import { TimeSeries } from './series';

function nameAll({ keyspace: { values } }: Database): void {
  for (const key of values.keys()) {
    const value = values.get(key);
    if (value instanceof TimeSeries) value.name = key;
  }
}

/** Follows every write, to keep each series' name, its links and the index of labels true. */
export class Catalog {
  /** An index is built when it is first needed, and goes with its keyspace. */
  private readonly indexes = new WeakMap<Keyspace, LabelIndex>();
  /** RENAME reports the key that it makes before the one that it removes. */
  private lastNewKey: Bytes = '';

  constructor(server: Server) {
    server.writes.add((write) => this.follow(write)).set(true);
    server.databases.forEach(nameAll);
  }

  indexOf({ keyspace }: Database): LabelIndex {
    if (!this.indexes.has(keyspace)) this.indexes.set(keyspace, new LabelIndex(keyspace));
    return this.indexes.get(keyspace)!;
  }

  private follow(write: Write): void {
    if (write.kind === 'database') return nameAll(write.db);
    if (write.kind !== 'value' && write.kind !== 'detail') return;
    const { db, key, event } = write;
    const series = db.keyspace.values.get(key);
    if (event === 'new') return void (this.lastNewKey = key);
    if (event === 'rename_from') renameLinks(db, this.lastNewKey);
    if (!(series instanceof TimeSeries)) return this.indexes.get(db.keyspace)?.update(key, event);
    this.indexOf(db).update(key, event);
    if (event === 'copy_to') Object.assign(series, { source: undefined, rules: [] });
    series.name = key;
  }
}
