// When replies come, and in what order. It is a program so that nothing else shares its event loop.
import { AsyncLocalStorage } from 'node:async_hooks';
import { once } from 'node:events';
import http from 'node:http';
import { setImmediate as immediate, setTimeout as sleep } from 'node:timers/promises';
import { host, see } from '../program.mjs';
import { CLIENTS, open } from './clients.mjs';
import { commonest } from './commonest.mjs';

const outcome = (promise) => promise.catch(() => 'rejects');

/** Sockets that were read in the last turn are polled first, which would decide a race. */
const quiet = () => sleep(2);

async function orderOf(promises) {
  const order = [];
  await Promise.all(Object.entries(promises).map(([name, promise]) => promise.then(() => order.push(name))));
  return order;
}

/** The reply comes wrapped, or the caller would wait for it. */
async function block(worker, observer, count = 1) {
  const reply = outcome(worker.send('BLPOP', 'jobs', '0'));
  while (!(await observer.send('INFO', 'clients')).includes(`blocked_clients:${count}`));
  await quiet();
  return { reply };
}

const RACES = {
  async 'concurrent requests oversell a stock of 5'({ a }) {
    let sold = 0;
    const shop = http.createServer(async (_, response) => {
      const stock = Number(await a.send('GET', 'stock'));
      if (stock > 0) await a.send('SET', 'stock', `${stock - 1}`).then(() => sold++);
      response.end();
    });
    await once(shop.listen(0, host), 'listening');
    const options = { host, port: shop.address().port, agent: new http.Agent({ keepAlive: true }) };
    const buy = () =>
      once(
        http.get(options, (response) => response.resume()),
        'close',
      );
    const rush = () => Promise.all(Array.from({ length: 20 }, buy));
    await rush(); // finds no stock, and opens the connections
    await a.send('SET', 'stock', '5');
    await rush();
    options.agent.destroy();
    shop.close();
    return sold > 5;
  },

  async 'steps done after one setImmediate, of a GET and then a SET'({ a }) {
    let steps = 0;
    const work = a.send('GET', 'key').then(() => (steps++, a.send('SET', 'key', '1')));
    const done = work.then(() => steps++);
    await immediate();
    const seen = steps;
    await done;
    return seen;
  },

  async 'after a reply: an immediate, a PING and another immediate'({ a }) {
    return orderOf({ before: immediate(), PING: a.send('PING'), after: immediate() });
  },

  async 'after a reply: an immediate that disconnects, and then a SET'({ a, connect }) {
    const client = await connect();
    setImmediate(client.close);
    await outcome(client.send('SET', 'key', 'applied'));
    await quiet();
    return a.send('GET', 'key');
  },

  async 'after a reply: a SET, and then an immediate that disconnects'({ a, connect }) {
    const client = await connect();
    const reply = outcome(client.send('SET', 'key', 'applied'));
    setImmediate(client.close);
    await reply;
    await quiet();
    return a.send('GET', 'key');
  },

  async 'the promise jobs after two connections’ replies'({ a, b }) {
    const jobs = [];
    const work = async (client) => {
      await client.send('PING');
      for (let i = 0; i < 3; i++) await jobs.push(client);
    };
    await Promise.all([work(a), work(b)]);
    return jobs.map((client) => (client === jobs[0] ? 'a' : 'b')).join('');
  },

  async 'RPUSH, and the BLPOP that it wakes'({ a, b }) {
    const { reply } = await block(b, a);
    return orderOf({ RPUSH: a.send('RPUSH', 'jobs', 'x'), BLPOP: reply });
  },

  async 'a transaction, and the two BLPOPs that it wakes'({ a, b, connect }) {
    const first = await block(b, a);
    const second = await block(await connect(), a, 2);
    return orderOf({ EXEC: a.multi([['RPUSH', 'jobs', 'x', 'y']]), first: first.reply, second: second.reply });
  },

  async 'PUBLISH, and its message'({ a, connect }) {
    let listener;
    const message = new Promise((resolve) => (listener = resolve));
    await (await connect()).subscribe('news', listener);
    await quiet();
    return orderOf({ message, PUBLISH: a.send('PUBLISH', 'news', 'x') });
  },

  async 'jobs left when a blocked worker disconnects, and RPUSH follows at once'({ a, connect }) {
    const worker = await connect();
    await block(worker, a);
    worker.close();
    await a.send('RPUSH', 'jobs', 'x');
    return a.send('LLEN', 'jobs');
  },

  async 'jobs left when RPUSH follows a moment later'({ a, connect }) {
    const worker = await connect();
    await block(worker, a);
    worker.close();
    await quiet();
    await a.send('RPUSH', 'jobs', 'x');
    return a.send('LLEN', 'jobs');
  },

  async 'PING after a raw QUIT'({ connect }) {
    const client = await connect();
    await client.send('QUIT');
    return outcome(client.send('PING'));
  },

  async 'a SET that is not awaited, then a disconnect'({ a, connect }) {
    const client = await connect();
    const reply = outcome(client.send('SET', 'key', 'applied'));
    client.close();
    await quiet();
    return [await reply, await a.send('GET', 'key')];
  },

  async 'the async context of a subscriber’s listener'({ a, connect }) {
    const storage = new AsyncLocalStorage();
    const subscribers = [await connect(), await storage.run('opener', connect)];
    const stores = [];
    for (const subscriber of subscribers) {
      let hear;
      stores.push(new Promise((resolve) => (hear = resolve)));
      await storage.run('subscriber', () => subscriber.subscribe('news', () => hear(storage.getStore() ?? 'none')));
    }
    await storage.run('publisher', () => a.send('PUBLISH', 'news', 'x'));
    return Promise.all(stores).finally(() => storage.disable());
  },
};

for (const name of CLIENTS) {
  const [a, b] = [await open(name), await open(name)];
  for (const [label, race] of Object.entries(RACES)) {
    const round = async () => {
      const opened = [];
      const connect = async () => opened[opened.push(await open(name)) - 1];
      await a.send('FLUSHALL');
      return race({ a, b, connect }).finally(() => opened.forEach((client) => client.close()));
    };
    see(`${name}: ${label}`, await commonest(round));
  }
  [a, b].forEach((client) => client.close());
}
// A node-redis client that is closed while it reconnects, as after QUIT, leaves its socket open.
process.exit();
