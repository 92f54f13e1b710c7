import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ROOT } from '../support/run';
import { createApp } from './app';

const JEST = join(ROOT, 'node_modules/jest/bin/jest.js');
const VITEST = join(ROOT, 'node_modules/vitest/vitest.mjs');

/** Fails if another file's data shows, or if its own child's does not. */
const APART = `async () => {
  const redis = new (require('ioredis'))(process.env.URL);
  require('node:assert').equal(await redis.incr('n'), 1);
  require('node:child_process').execSync('node incr.cjs');
  require('node:assert').equal(await redis.get('n'), '2');
}`;

const SEEDED = `async () => {
  const { connectServer, getServer } = require('redis-double');
  expect(await new (require('ioredis'))(process.env.SEEDED).get('seed')).toBe('sown');
  expect(() => getServer(process.env.SEEDED)).toThrow('control it with connectServer');
  const remote = await connectServer(process.env.SEEDED);
  expect(await remote.dump()).toStrictEqual({ seed: 'sown' });
  await remote.disconnect();
}`;

const SET_UP = `async () => {
  const server = createServer();
  server.seed({ seed: 'sown' });
  await server.listen();
  process.env.SEEDED = server.url;
  globalThis.closeServer = () => server.close();
  return globalThis.closeServer;
}`;

const INCR = { 'incr.cjs': `new (require('ioredis'))(process.env.URL).incr('n');` };
const TESTS = `test('apart', ${APART}); test('seeded', ${SEEDED});`;
const EVERYWHERE = { NODE_OPTIONS: '--require redis-double/register' };

describe.concurrent('test files start apart, and see what globalSetup serves', () => {
  test.for([
    ['in band', ['--runInBand', '--detectOpenHandles']],
    ['in workers', ['--maxWorkers=2', '--workerIdleMemoryLimit=2GB']],
  ] as const)('Jest, %s', async ([, flags], context) => {
    const jest = {
      transform: {},
      setupFilesAfterEnv: ['redis-double/register'],
      globalSetup: './set-up.cjs',
      globalTeardown: './tear-down.cjs',
      testTimeout: 50_000,
    };
    const { node } = await createApp(context, {
      ...INCR,
      'package.json': JSON.stringify({ jest }),
      'set-up.cjs': `const { createServer } = require('redis-double'); module.exports = ${SET_UP};`,
      'tear-down.cjs': 'module.exports = () => globalThis.closeServer();',
      'a.test.js': TESTS,
      'b.test.js': TESTS,
    });
    const output = await node([JEST, ...flags]);
    expect(output).toContain('4 passed, 4 total');
    expect(output).not.toMatch(/open handle|failed to exit/);
  });

  test.for([
    ['forks', EVERYWHERE],
    ['threads', {}],
  ] as const)('Vitest, with %s', async ([pool, env], context) => {
    const options = {
      pool,
      globals: true,
      globalSetup: './set-up.mjs',
      setupFiles: ['./register.cjs'],
      testTimeout: 50_000,
    };
    const { node } = await createApp(context, {
      ...INCR,
      'vitest.config.mjs': `export default { test: ${JSON.stringify(options)} };`,
      'register.cjs': `require('redis-double/register');`,
      'set-up.mjs': `import { createRequire } from 'node:module';
        const { createServer } = createRequire(import.meta.url)('redis-double');
        export default ${SET_UP};`,
      'a.test.js': TESTS,
      'b.test.js': TESTS,
    });
    expect(await node([VITEST, 'run'], env)).toMatch(/4 passed \(4\)/);
  });

  test('node:test, with register in the runner too', async (context) => {
    const file = `require('node:test')('apart', ${APART});`;
    const { node } = await createApp(context, { ...INCR, 'a.test.js': file, 'b.test.js': file });
    expect(await node(['--test', '--test-reporter=tap'], EVERYWHERE)).toContain('# pass 2');
  });
});

test.concurrent('a cluster that a child serves is reached by the test files that it starts', async (context) => {
  const { node } = await createApp(context, {
    'launcher.cjs': `require('node:child_process').fork('set-up.cjs').on('exit', process.exit);`,
    'set-up.cjs': `const server = require('redis-double').createServer({ cluster: true });
      server.seed({ a: 1, b: 2, c: 3 });
      server.listen().then(() => {
        require('node:child_process').execSync('node a.test.cjs', {
          stdio: 'inherit',
          env: { ...process.env, NODE_TEST_CONTEXT: 'child', SEEDED: server.url },
        });
        return server.close();
      });`,
    'a.test.cjs': `const cluster = new (require('ioredis').Cluster)([process.env.SEEDED]);
      Promise.all([...'abc'].map((key) => cluster.get(key))).then((values) => console.log(values.join()));`,
  });
  expect(await node(['launcher.cjs'], EVERYWHERE)).toBe('1,2,3\n');
});

test.concurrent('a port that an ancestor has given up is not trusted', async (context) => {
  const { attempt, canary } = await createApp(context, {
    'main.cjs': `const redis = new (require('ioredis'))(process.env.URL, { retryStrategy: null });
      redis.on('error', ({ code }) => console.log(code)).flushall().catch(() => {});`,
  });
  const REDIS_DOUBLE_PORTS = `${process.pid}-0,127.0.0.1,${canary.port}`;
  const { output } = await attempt(['main.cjs'], { ...EVERYWHERE, REDIS_DOUBLE_PORTS });
  expect(output).toBe('ECONNREFUSED\n');
  expect(canary.received).toEqual([expect.stringMatching(/^redis-double-link \S+\r\n$/)]);
});
