import { inJest } from './loader/host';
import { redirectInJest } from './redirect/jest';
import { assertNoClientLoaded } from './redirect/loaded';
import { redirectInNode } from './redirect/node';

const REGISTERED = Symbol.for('redis-double.registered');

if (!(REGISTERED in globalThis)) {
  assertNoClientLoaded();
  const file = process.env.REDIS_DOUBLE_FILE;
  if (file) (require('../src/io/keep') as typeof import('../src/io/keep')).keepData(file);
  if (inJest) redirectInJest();
  else redirectInNode();
  Object.defineProperty(globalThis, REGISTERED, { value: true, configurable: true });
}
