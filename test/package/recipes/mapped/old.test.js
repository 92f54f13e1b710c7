// As it was written for ioredis-mock, which is not installed.
jest.mock('ioredis', () => require('ioredis-mock'));
const Redis = require('ioredis');
const RedisMock = require('ioredis-mock');

test('two clients share their data', async () => {
  new RedisMock(process.env.REDIS_URL, { data: { visits: '41' } });
  expect(await new Redis(process.env.REDIS_URL).incr('visits')).toBe(42);
});
