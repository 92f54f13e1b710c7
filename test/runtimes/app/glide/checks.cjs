const assert = require('node:assert/strict');

const url = process.env.REDIS_URL;
const canary = { host: '127.0.0.1', port: Number(url.split(':').at(-1)) };
const REFUSAL = /stopped Valkey GLIDE.* at localhost:\d+\..*server\.listen\(\).*passthrough/;

module.exports = function checks({ test, glide, createServer }) {
  const { AsyncClient, GlideClient, GlideClusterClient, GlideMonitorClient } = glide;

  test('each way of connecting is refused', async () => {
    await assert.rejects(GlideClient.createClient({ addresses: [canary] }), REFUSAL);
    await assert.rejects(GlideClusterClient.createClient({ addresses: [canary] }), REFUSAL);
    await assert.rejects(GlideMonitorClient.create({ addresses: [canary] }), REFUSAL);
    assert.throws(() => AsyncClient.CreateConnection(url), REFUSAL);
  });

  test('it reaches a server that listens, and no address beside it', async () => {
    const server = createServer();
    await server.listen();
    const client = await GlideClient.createClient({
      addresses: [{ host: server.host, port: server.port }],
      requestTimeout: 10_000,
    });
    await client.set('greeting', 'hello');
    assert.equal(server.call('GET', 'greeting'), 'hello');
    client.close();

    await assert.rejects(GlideClient.createClient({ addresses: [server, canary] }), REFUSAL);
    await server.close();
  });
};
