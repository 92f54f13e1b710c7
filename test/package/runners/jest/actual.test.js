// Under register, Jest's own ways of mocking a client work as they do without it.
const { getServer } = require('redis-double');
const { startCanary } = jest.requireActual('../canary');
const connectorsOf = jest.requireActual('../stores');

jest.mock('ioredis');
jest.mock('redis');

let canary, url;
beforeEach(async () => {
  canary = await startCanary();
  url = `redis://127.0.0.1:${canary.port}`;
});
afterEach(() => canary.close());

async function expectRedirected(Redis, redis) {
  for (const [name, connect] of Object.entries(connectorsOf(Redis, redis))) {
    const send = await connect(url);
    await send('SET', name, 'in memory');
    expect(getServer(url).call('GET', name)).toBe('in memory');
    await expect(send('INCR', name)).rejects.toThrow('not an integer');
  }
  expect(canary.received).toEqual([]);
}

test('a bare jest.mock automocks', () => {
  const Redis = require('ioredis');
  expect(new Redis(url).get('key')).toBeUndefined();
  expect(Redis.prototype.get).toHaveBeenCalledWith('key');
  expect(require('redis').createClient({ url })).toBeUndefined();
});

test('requireActual is redirected', () => expectRedirected(jest.requireActual('ioredis'), jest.requireActual('redis')));

test('so is an unmocked client, which is a new copy after resetModules', async () => {
  const Before = jest.requireActual('ioredis');
  jest.resetModules();
  jest.dontMock('ioredis').dontMock('redis');
  expect(require('ioredis')).not.toBe(Before);
  await expectRedirected(require('ioredis'), require('redis'));
});

test('so is a file inside the client', () => {
  const { Command } = jest.requireActual('ioredis');
  const file = jest.requireActual('ioredis/package.json').version.startsWith('4.') ? 'command' : 'Command';
  expect(jest.requireActual(`ioredis/built/${file}`).default).toBe(Command);
});
