import type { Server } from '../../kernel/server';
import { fail } from './arguments';
import type { Pages } from './results/reply';
import type { Request } from './results/request';
import type { SearchIndex } from './store/search-index';

export interface Cursor {
  readonly id: number;
  readonly index: SearchIndex;
  readonly request: Request;
  readonly pages: Pages;
  /** How many rows a read gives. */
  count: number;
  readAt: number;
}

/** The queries that have more to give. One that is left idle for too long is closed. */
export class Cursors {
  private readonly byId = new Map<number, Cursor>();

  constructor(private readonly server: Server) {}

  /** Those of one index, or all. */
  list(index?: SearchIndex): Cursor[] {
    this.closeIdle();
    return [...this.byId.values()].filter((cursor) => !index || cursor.index === index);
  }

  open(index: SearchIndex, request: Request, pages: Pages): Cursor {
    const { config, random, now } = this.server;
    const limit = config['search-index-cursor-limit'];
    if (this.list(index).length >= limit) fail(`INDEX_CURSOR_LIMIT of ${limit} has been reached for an index`);
    let id: number;
    do id = 1 + random.below(2 ** 31 - 1);
    while (this.byId.has(id));
    const cursor = { id, index, request, pages, count: request.cursor!.count, readAt: now };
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

  closeAll(): void {
    this.byId.clear();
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
