// A server of ours that listens in this process stands for the real one: to the programs it is only a port.
import { join } from 'node:path';
import { describe, expect, test, type TestContext } from 'vitest';
import { createServer } from '../../src';
import { ROOT } from '../support/run';
import { createApp, REGISTER } from './app';

async function realServer({ onTestFinished }: TestContext) {
  const server = createServer();
  await server.listen();
  onTestFinished(() => server.close());
  return { server, env: { REAL: server.url, REDIS_DOUBLE_PORTS: '' } };
}

test.concurrent('passthrough dials one address, in children too, until it is undone', async (context) => {
  const { server, env } = await realServer(context);
  const { node } = await createApp(context, {
    'child.cjs': `const redis = new (require('ioredis'))(process.env.REAL); redis.incr('n').then(() => redis.quit());`,
    'main.mjs': `import assert from 'node:assert';
      import { execSync } from 'node:child_process';
      import Redis from 'ioredis';
      import { createClient } from 'redis';
      import { getServer, passthrough } from 'redis-double';
      const url = process.env.REAL;
      const undo = passthrough(url.replace('127.0.0.1', 'localhost'));
      for (const client of [new Redis(url), await createClient({ url }).connect(), new Redis(process.env.URL)]) {
        await client.incr('n');
        await client.quit();
      }
      execSync('node child.cjs');
      assert.throws(() => getServer(url), /was given to passthrough/);
      undo();
      console.log(await new Redis(url).incr('n'));`,
  });
  expect(await node([...REGISTER, 'main.mjs'], env)).toBe('1\n');
  expect(server.dump()).toEqual({ n: '3' });
});

describe.concurrent('REDIS_DOUBLE=off', () => {
  test('every entry gives the real client, and the controls throw', async (context) => {
    const { server, env } = await realServer(context);
    const { node } = await createApp(context, {
      'main.mjs': `import assert from 'node:assert';
        import Real from 'ioredis';
        import * as controls from 'redis-double';
        import Redis from 'redis-double/ioredis';
        import { createClient } from 'redis-double/redis';
        const url = process.env.REAL;
        assert.equal(Redis, Real);
        for (const client of [new Redis(url), await createClient({ url }).connect()]) {
          await client.incr('n');
          await client.quit();
        }
        for (const name of ['getServer', 'createServer', 'configure', 'resetAll', 'connectServer'])
          await assert.rejects(async () => controls[name](), /^TypeError: redis-double: .* since REDIS_DOUBLE=off/);`,
    });
    await node([...REGISTER, 'main.mjs'], { ...env, REDIS_DOUBLE: 'off' });
    expect(server.dump()).toEqual({ n: '2' });
  });

  test("so does a mock, under Jest's factory and its mapper", async (context) => {
    const { server, env } = await realServer(context);
    const { node } = await createApp(context, {
      'package.json': JSON.stringify({
        jest: { transform: {}, moduleNameMapper: { '^redis$': 'redis-double/redis' } },
      }),
      'a.test.js': `jest.mock('ioredis', () => require('redis-double/ioredis'));
        const [Redis, { createClient }] = [require('ioredis'), require('redis')];
        test('real', async () => {
          const url = process.env.REAL;
          for (const client of [new Redis(url), await createClient({ url }).connect()]) {
            await client.incr('n');
            expect(await client.keys('*')).toStrictEqual(['n']);
            await client.quit();
          }
        }, 50_000);`,
    });
    await node([join(ROOT, 'node_modules/jest/bin/jest.js')], { ...env, REDIS_DOUBLE: 'off' });
    expect(server.dump()).toEqual({ n: '2' });
  });
});
