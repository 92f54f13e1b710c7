jest.mock('ioredis', () => require('redis-double/ioredis'));
jest.mock('redis', () => require('redis-double/redis'));

require('./checks');

test('a spy sees calls, and a stub replaces them', async () => {
  const Redis = require('ioredis');
  const get = jest.spyOn(Redis.prototype, 'get');
  const client = new Redis();
  expect(await client.get('spied')).toBeNull();
  expect(get).toHaveBeenCalledWith('spied');
  get.mockResolvedValueOnce('stubbed');
  expect(await client.get('spied')).toBe('stubbed');

  const createClient = jest.spyOn(require('redis'), 'createClient');
  await require('../store').redis('redis://localhost');
  expect(createClient).toHaveBeenCalledTimes(1);
  jest.restoreAllMocks();
});

test('resetModules gives a new client and keeps the data', async () => {
  const Before = require('ioredis');
  await new Before().set('kept', '1');
  jest.resetModules();
  const After = require('ioredis');
  expect(After).not.toBe(Before);
  expect(await new After().incr('kept')).toBe(2);
  await expect(new After().call('JSON.GET', 'kept')).rejects.toBeInstanceOf(After.ReplyError);
  expect(require('redis-double').getServer().call('GET', 'kept')).toBe('2');
});
