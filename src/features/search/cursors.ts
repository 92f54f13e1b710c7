import type { Server } from '../../kernel/server';
import { fail } from './arguments';
import type { Aggregation } from './results/aggregate';
import type { Request } from './results/request';
import type { SearchIndex } from './store/search-index';

export interface Cursor {
  readonly id: number;
  readonly index: SearchIndex;
  readonly request: Request;
  readonly aggregation: Aggregation;
  /** How many rows a read gives. */
  count: number;
  readAt: number;
}

/** The aggregations that have more to give. One that is left idle for too long is closed. */
export class Cursors {
  private readonly byId = new Map<number, Cursor>();

  constructor(private readonly server: Server) {}

  /** Those of one index, or all. */
  list(index?: SearchIndex): Cursor[] {
    this.closeIdle();
    return [...this.byId.values()].filter((cursor) => !index || cursor.index === index);
  }

  open(index: SearchIndex, request: Request, aggregation: Aggregation): Cursor {
    const { config, random, now } = this.server;
    const limit = config['search-index-cursor-limit'];
    if (this.list(index).length >= limit) fail(`INDEX_CURSOR_LIMIT of ${limit} has been reached for an index`);
    let id: number;
    do id = 1 + random.below(2 ** 31 - 1);
    while (this.byId.has(id));
    const cursor = { id, index, request, aggregation, count: request.cursor!.count, readAt: now };
    this.byId.set(id, cursor);
    return cursor;
  }

  find(id: number): Cursor | undefined {
    this.closeIdle();
    return this.byId.get(id);
  }

  close({ id }: Cursor): void {
    this.byId.delete(id);
  }

  closeAll(index?: SearchIndex): void {
    for (const cursor of this.list(index)) this.close(cursor);
  }

  /** Returns how many it closed. */
  closeIdle(): number {
    const idle = [...this.byId.values()].filter(
      ({ readAt, request }) => readAt + request.cursor!.idleLimit <= this.server.now,
    );
    for (const cursor of idle) this.close(cursor);
    return idle.length;
  }
}
