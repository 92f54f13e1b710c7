// REDIS_DOUBLE_FILE, left set while tests run.
import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createApp, REGISTER } from '../link/app';
import { ROOT } from '../support/run';

const FIXTURE = join(ROOT, 'test/rdb/fixtures/redis-6.0.rdb');

const WIPE = `async () => {
  const redis = new (require('ioredis'))(process.env.URL);
  require('node:assert').equal(await redis.get('expiring'), 'soon');
  require('redis-double').resetAll();
  await redis.pipeline().set('from', 'a test').save().exec();
  await new (require('ioredis'))('elsewhere.invalid').pipeline().set('from', 'a test').save().exec();
}`;

const FILES = {
  'test/plain.cjs': `(${WIPE})();`,
  'checks.cjs': `require('node:test')('wipes', ${WIPE});`,
  'jest.config.json': '{ "testRegex": "in-jest", "setupFiles": ["redis-double/register"], "transform": {} }',
  'in-jest.js': `test('wipes', ${WIPE});`,
  'vitest.config.mjs': `export default { test: { include: ['in-vitest.js'], globals: true, setupFiles: ['redis-double/register'] } };`,
  'in-vitest.js': `test('wipes', ${WIPE});`,
};

test.for([
  ['node --test', [...REGISTER, '--test', 'test/plain.cjs']],
  ['node:test, loaded after register', [...REGISTER, 'checks.cjs']],
  ['Jest', [join(ROOT, 'node_modules/jest/bin/jest.js')]],
  ['Vitest', ['node_modules/vitest/vitest.mjs', 'run']],
] as const)('under %s the file is read and never written', async ([, args], context) => {
  const { folder, node } = await createApp(context, FILES);
  copyFileSync(FIXTURE, join(folder, 'dev.rdb'));
  await node([...args], { REDIS_DOUBLE_FILE: 'dev.rdb' });
  expect(readFileSync(join(folder, 'dev.rdb'))).toEqual(readFileSync(FIXTURE));
  expect(readdirSync(folder).filter((name) => name.startsWith('dev.'))).toEqual(['dev.rdb']);
});
