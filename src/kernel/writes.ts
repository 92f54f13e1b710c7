import type { Bytes } from '../protocol/reply';
import type { Database } from './database';
import type { Keyspace } from './keyspace';

/** The classes that keyspace events come in. */
export type EventClass =
  | 'generic'
  | 'string'
  | 'list'
  | 'set'
  | 'hash'
  | 'zset'
  | 'stream'
  | 'module'
  | 'array'
  | 'expired'
  | 'evicted'
  | 'new'
  | 'overwritten'
  | 'type_changed';

export interface KeyWrite {
  /**
   * `value`: the key came, went or has other contents. `detail`: what WATCH and caches overlook, such as a stream's
   * groups, or one more event of a write that also reports its value.
   */
  readonly kind: 'value' | 'detail';
  readonly db: Database;
  readonly key: Bytes;
  /** Absent where Redis publishes no event. */
  readonly eventClass?: EventClass;
  readonly event?: string;
  /** The fields of a hash that the event is about. */
  readonly subkeys?: readonly Bytes[];
}

/** Every key of a database was replaced at once, by a flush, SWAPDB or a load. */
export interface DatabaseWrite {
  readonly kind: 'database';
  readonly db: Database;
  readonly previous: Keyspace;
}

/** A flush is over. It comes once, after the writes of the databases that were not empty. */
export interface Flush {
  readonly kind: 'flush';
}

/** What `server.writes` carries: every change to a key, whoever made it. */
export type Write = KeyWrite | DatabaseWrite | Flush;

/** What `server.lookups` carries: a key was used, or a read did not find it. */
export interface Lookup {
  readonly kind: 'use' | 'miss';
  readonly db: Database;
  readonly key: Bytes;
}
