import { MultiMap } from '../data/multi-map';
import { typeOf } from '../data/value';
import { sequence, type Bytes, type Reply } from '../protocol/reply';
import type { Client } from './client';
import type { Command } from './commands/command';
import type { Database } from './database';
import type { Server } from './server';
import type { Deadline } from './time/ticks';

/** What a handler returns when its client now waits. */
export const BLOCKED = sequence([]);

export interface BlockRequest {
  readonly keys: readonly Bytes[];
  /** The type that a key must hold for the command to be run again. */
  readonly type: string;
  /** In milliseconds; 0 waits for ever. */
  readonly timeout: number;
  readonly timeoutReply: Reply;
  /** What to run again, if not the same arguments: XREAD must pin its `$`. */
  readonly args?: Bytes[];
  /** Runs the command again also when a key goes or changes type, as XREADGROUP needs. */
  readonly wakesOnDelete?: boolean;
  /** Runs the command again also after so many milliseconds, when there may be more for it to take. */
  readonly retriesAfter?: number;
}

export interface Block {
  readonly request: BlockRequest;
  readonly command: Command;
  readonly args: Bytes[];
  readonly timer?: Deadline;
  readonly retry?: Deadline;
}

/** Blocked clients. When a key is ready, their commands run again in order of arrival. */
export class Blocking {
  readonly clients = new Set<Client>();
  /** While a command is being run again, the key that it was woken for. */
  readyKey?: Bytes = undefined;
  private wakingOnDelete = 0;
  private ready: [Database, Bytes][] = [];
  /** The keys that are ready and not yet served, so that none is served twice for one round of writes. */
  private readonly unserved = new MultiMap<Database>();
  /** The deadline of the command that is being run again, which holds if it blocks once more. */
  private resumedDeadline?: number = undefined;

  constructor(private readonly server: Server) {}

  get hasReadyKeys(): boolean {
    return this.ready.length > 0;
  }

  /** Whether a blocked client would have to be told that its key expired. */
  get observesExpiry(): boolean {
    return this.wakingOnDelete > 0;
  }

  block(client: Client, request: BlockRequest): void {
    const { timeout, retriesAfter } = request;
    const expire = (): void => this.answer(client, request.timeoutReply);
    const timer =
      timeout > 0
        ? this.server.ticks.schedule(this.resumedDeadline ?? this.server.now + timeout, timeout, expire)
        : undefined;
    const retry = retriesAfter === undefined ? undefined : this.scheduleRetry(client.db, request.keys, retriesAfter);
    client.blocked = { request, command: client.command as Command, args: request.args ?? client.args, timer, retry };
    this.clients.add(client);
    if (request.wakesOnDelete) this.wakingOnDelete++;
    for (const key of request.keys) client.db.waiters.add(key, client);
  }

  /** Ends a client's wait with a reply of the caller's choosing. */
  answer(client: Client, reply: Reply): void {
    if (client.blocked) this.server.stats.countCall(client.blocked.command, reply);
    this.release(client);
    this.server.history.answer(client, reply);
    client.reply(reply);
    this.server.wake(client);
  }

  release(client: Client): void {
    if (!client.blocked) return;
    client.blocked.timer?.cancel();
    client.blocked.retry?.cancel();
    if (client.blocked.request.wakesOnDelete) this.wakingOnDelete--;
    for (const key of client.blocked.request.keys) client.db.waiters.remove(key, client);
    client.blocked = undefined;
    this.clients.delete(client);
  }

  signal(db: Database, key: Bytes): void {
    if (!db.waiters.has(key) || this.unserved.get(key)?.has(db)) return;
    this.unserved.add(key, db);
    this.ready.push([db, key]);
  }

  /** Signals a key that has gone or changed type, if a client waits to hear of that. */
  signalIfLost(db: Database, key: Bytes): void {
    if (!this.observesExpiry) return;
    const value = db.keyspace.values.get(key);
    for (const client of db.waiters.get(key) ?? []) {
      const { request } = client.blocked as Block;
      if (!request.wakesOnDelete) continue;
      if (value === undefined || typeOf(value) !== request.type) this.signal(db, key);
      return;
    }
  }

  serve(): void {
    while (this.ready.length > 0) {
      const batch = this.ready;
      this.ready = [];
      for (const [db, key] of batch) this.serveKey(db, key);
    }
  }

  private scheduleRetry(db: Database, keys: readonly Bytes[], delay: number): Deadline {
    return this.server.ticks.schedule(this.server.now + delay, delay, () => {
      for (const key of keys) this.signal(db, key);
      this.serve();
    });
  }

  private serveKey(db: Database, key: Bytes): void {
    this.unserved.remove(key, db);
    const waiters = db.waiters.get(key);
    if (!waiters) return;
    // A client that blocks again rejoins the set's end, and must not be met twice.
    let remaining = waiters.size;
    for (const client of waiters) {
      if (remaining-- === 0) return;
      const block = client.blocked as Block;
      const value = db.peek(key);
      if (block.request.wakesOnDelete || (value !== undefined && typeOf(value) === block.request.type)) {
        this.readyKey = key;
        this.resume(client, block);
        this.readyKey = undefined;
      } else if (value === undefined && !this.observesExpiry) {
        return;
      }
    }
  }

  private resume(client: Client, { command, args, timer }: Block): void {
    this.release(client);
    this.resumedDeadline = timer?.at;
    this.server.resume(client, command, args);
    this.resumedDeadline = undefined;
    if (!client.blocked) this.server.wake(client);
  }
}
