import assert from 'node:assert/strict';
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
// Newer versions of Node add a name of their own to a CommonJS module, and ioredis warns when `Promise` is read.
const shapeOf = (module) =>
  Object.keys(module)
    .filter((name) => name !== 'module.exports' && name !== 'Promise')
    .sort()
    .map((name) => `${name}: ${typeof module[name]}`);

for (const client of ['ioredis', 'redis']) {
  const entry = `redis-double/${client}`;
  assert.deepEqual(shapeOf(await import(entry)), shapeOf(await import(client)));
  assert.deepEqual(shapeOf(require(entry)), shapeOf(require(client)));
  assert.equal(typeof require(entry), typeof require(client));
  assert.equal((await import(entry)).default, require(entry));
}
assert.equal((await import('redis-double')).getServer, require('redis-double').getServer);
console.log('same shapes');
