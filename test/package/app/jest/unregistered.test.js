const { startCanary } = require('../canary');

test('a later file has real clients and sockets', async () => {
  const canary = await startCanary();
  const client = new (require('ioredis'))({ port: canary.port, host: '127.0.0.1', disconnectTimeout: 0 });
  client.on('error', () => {});
  expect(await canary.firstBytes).toMatch(/^\*\d/);
  client.disconnect();
  await canary.close();
});
