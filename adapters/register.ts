import { inJest } from './loader/host';
import { registerInChildren } from './redirect/children';
import { guardSockets } from './redirect/guard';
import { interceptUntil } from './redirect/intercept';
import { redirectInJest } from './redirect/jest';
import { assertNoClientLoaded } from './redirect/loaded';
import { redirectInNode } from './redirect/node';

const REGISTERED = Symbol.for('redis-double.registered');

if (!(REGISTERED in globalThis)) {
  assertNoClientLoaded();
  const file = process.env.REDIS_DOUBLE_FILE;
  if (file) (require('../src/transports/keep') as typeof import('../src/transports/keep')).keepData(file);
  let isOver = (): boolean => false;
  if (inJest) isOver = redirectInJest();
  else redirectInNode();
  const intercept = interceptUntil(isOver);
  guardSockets(intercept);
  registerInChildren(intercept);
  Object.defineProperty(globalThis, REGISTERED, { value: true, configurable: true });
}
