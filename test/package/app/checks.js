// What must hold under every runner and every set-up. No client is ever closed: that must hold nothing open.
const assert = require('node:assert/strict');

module.exports = function checks({ test, stores, createServer, timers }) {
  for (const [name, connect] of Object.entries(stores)) {
    test(`${name} shares its data with the server object`, async () => {
      const server = createServer();
      const send = await connect(server.url);
      assert.equal(await send('SET', 'greeting', 'héllo'), 'OK');
      assert.equal(server.call('GET', 'greeting'), 'héllo');
      assert.deepEqual(await send('MGET', 'greeting', 'none'), ['héllo', null]);
      await assert.rejects(
        send('INCR', 'greeting'),
        (error) => error instanceof Error && /integer/.test(error.message),
      );
      assert.equal(await send('EVAL', 'return redis.call("STRLEN", KEYS[1])', '1', 'greeting'), 6);
    });

    test(`${name} meets a stub and a hang, and shows in the history`, async () => {
      const server = createServer();
      const send = await connect(server.url);
      const stub = server.stub({ command: 'GET' }, ([, key]) => `stub of ${key}`);
      server.hang();
      const reply = send('GET', 'k');
      assert.equal(stub.hits, 0);
      server.start();
      assert.equal(await reply, 'stub of k');
      assert.equal(stub.hits, 1);
      assert.equal(server.history().at(-1).reply, 'stub of k');
    });

    test(`${name} waits out a blocking timeout`, async () => {
      const send = await connect(createServer().url);
      assert.equal(await send('BLPOP', 'jobs', '0.02'), null);
    });

    test(`${name} can be left blocked`, async () => {
      const server = createServer();
      for (const timeout of ['0', '3600']) void (await connect(server.url))('BLPOP', 'jobs', timeout);
      const send = await connect(server.url);
      assert.match(String(await send('INFO', 'clients')), /blocked_clients:2/);
    });

    test(`${name} follows fake timers`, async () => {
      timers.install();
      try {
        const send = await connect(createServer().url);
        await send('SET', 'session', 'open', 'EX', '600');
        timers.advance(599_000);
        assert.equal(await send('GET', 'session'), 'open');
        const popped = send('BLPOP', 'jobs', '2');
        timers.advance(2_100);
        assert.equal(await popped, null);
        assert.equal(await send('GET', 'session'), null);
      } finally {
        timers.restore();
      }
    });
  }
};
