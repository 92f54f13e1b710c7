import { builtin } from '../loader/host';

const { AsyncResource } = builtin('node:async_hooks') as typeof import('node:async_hooks');

/** The async context of the code that makes it, such as its `AsyncLocalStorage` stores. */
export class AsyncContext extends AsyncResource {
  constructor() {
    super('redis-double');
  }

  /** Jest asks this, and would otherwise report an open handle. */
  hasRef(): boolean {
    return false;
  }
}
