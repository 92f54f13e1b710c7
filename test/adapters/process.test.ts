// Whole programs, on the built package.
import { describe, expect, test } from 'vitest';
import { succeed } from '../support/run';

const node = async (program: string, ...flags: string[]) =>
  (await succeed(process.execPath, [...flags, '--input-type=module', '-e', program])).output;

const CONNECT = {
  ioredis: `import Redis from 'redis-double/ioredis';
    const client = new Redis();
    const send = (...args) => client.call(...args), subscribe = () => client.subscribe('news');
    const close = () => client.disconnect(), unref = () => client.stream.unref();`,
  redis: `import { createClient } from 'redis-double/redis';
    const client = await createClient().connect();
    const send = (...args) => client.sendCommand(args), subscribe = () => client.subscribe('news', () => {});
    const close = () => client.destroy(), unref = () => client.unref();`,
};

// This timer fires only if something else keeps the process alive.
const PROBE = `setTimeout(() => { console.log('alive'); close(); }, 200).unref();`;

describe.each(Object.entries(CONNECT))('%s outside a test runner', (_, connect) => {
  test.each([
    ['a subscriber', 'await subscribe();'],
    ['a blocked client', `send('BLPOP', 'jobs', '0').catch(() => {});`],
  ])('%s keeps the process alive until it closes', async (_, action) => {
    expect(await node(`${connect} ${action} ${PROBE}`)).toBe('alive\n');
  });

  test('an idle client, or an unreferenced subscriber, does not', async () => {
    const probe = `setTimeout(() => console.log('alive'), 20_000).unref();`;
    const program = `${connect} console.log(await send('BLPOP', 'jobs', '0.01')); ${probe}`;
    expect(await node(program)).toBe('null\n');
    expect(await node(`${program} await subscribe(); unref();`)).toBe('null\n');
  });
});

test('both clients work when sinon’s fake timers came first', async () => {
  const program = `import sinon from 'sinon';
    import { createRequire } from 'node:module';
    const require = createRequire(process.cwd() + '/');
    const clock = sinon.useFakeTimers();
    const ioredis = new (require('redis-double/ioredis'))();
    const redis = await require('redis-double/redis').createClient().connect();
    for (let i = 0; i < 600; i++) await Promise.all([ioredis.incr('n'), redis.incr('n')]);
    await redis.expire('n', 5);
    const before = await ioredis.get('n');
    clock.tick(5001);
    const after = await redis.get('n');
    clock.restore();
    console.log(before, after);`;
  expect(await node(program)).toBe('1200 null\n');
});

test('node:test waits for a retry, and ends although a client is still retrying', async () => {
  const program = `import { test } from 'node:test';
    import { getServer } from 'redis-double';
    ${CONNECT.ioredis}
    client.on('error', () => {});
    const outage = async () => {
      await send('PING');
      getServer().dropConnections();
      await new Promise((resolve) => client.once('ready', resolve));
    };
    await test('first', outage);
    await new Promise((resolve) => setImmediate(resolve));
    await test('second', outage);
    await test('third', () => getServer().stop());`;
  expect(await node(program, '--test-reporter=tap')).toContain('# pass 3');
});

test('npm start’s example gives the same results through both clients', async () => {
  const { stdout } = await succeed(process.execPath, ['examples/tour.mjs']);
  const [, ioredis, redis] = stdout.split(/^(?:io)?redis\n/m);
  expect(ioredis).toContain('leaderboard      bo, cy');
  expect(ioredis).toContain('allowed, allowed, allowed, refused, refused');
  expect(ioredis).toContain('Harbour Cafe, Market Cafe\n');
  expect(redis).toBe(ioredis);
});

test('register refuses to load under a Bun that is too old, where it would redirect nothing', async () => {
  const program = `process.versions.bun = '1.2.23'; await import('redis-double/register');`;
  await expect(node(program)).rejects.toThrow('Error: redis-double/register cannot redirect clients under Bun');
});
