const Redis = require('ioredis');
const { getServer } = require('redis-double');

test('the mapped client reaches the server', async () => {
  await new Redis().set('key', 'text');
  expect(getServer().dump()).toEqual({ key: 'text' });
});
