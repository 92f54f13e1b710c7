jest.mock('ioredis', () => require('redis-double/ioredis'));
jest.mock('redis', () => require('redis-double/redis'));

const { createServer } = require('redis-double');
const connectors = jest.requireActual('../stores')(require('ioredis'), require('redis'));

test.each(Object.keys(connectors))('%s reaches the server, and gives its errors', async (name) => {
  const server = createServer();
  const send = await connectors[name](server.url);
  await send('SET', 'key', 'text');
  expect(server.dump()).toEqual({ key: 'text' });
  await expect(send('INCR', 'key')).rejects.toThrow('not an integer');
});
