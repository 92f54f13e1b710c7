import { once } from 'node:events';
import { createServer } from 'node:http';
import { createAdapter, createShardedAdapter } from '@socket.io/redis-adapter';
import Redis from 'ioredis';
import { createClient } from 'redis';
import { Server } from 'socket.io';
import { io } from 'socket.io-client';
import { host, see, url } from './program.mjs';

async function startNode(adapt, connect) {
  const [publisher, subscriber] = [await connect(), await connect()];
  const http = createServer().listen(0, host);
  const server = new Server(http, { adapter: adapt(publisher, subscriber) });
  server.on('connection', (socket) => socket.join('lobby'));
  await Promise.all([once(http, 'listening'), subscriber.ping()]);
  return { server, port: http.address().port, clients: [publisher, subscriber] };
}

const setUps = {
  ioredis: [createAdapter, () => new Redis(url)],
  'node-redis': [createAdapter, () => createClient({ url }).connect()],
  sharded: [createShardedAdapter, () => createClient({ url }).connect()],
};

// Redis 6.2 has no shard channels.
const probe = new Redis(url);
const [shardCommand] = await probe.command('INFO', 'ssubscribe');
await probe.quit();
if (!shardCommand) delete setUps.sharded;

for (const [name, setUp] of Object.entries(setUps)) {
  const nodes = [await startNode(...setUp), await startNode(...setUp)];
  const [near, far] = nodes;
  const browser = io(`http://${host}:${near.port}`, { transports: ['websocket'] });
  await once(browser, 'connect');
  await near.clients[1].ping();

  const news = once(browser, 'news');
  far.server.to('lobby').emit('news', 'hello', Buffer.from([0, 255]));
  see(`${name}: a broadcast crosses nodes`, await news);
  see(`${name}: sockets on other nodes`, (await far.server.fetchSockets()).length);

  browser.close();
  for (const { server, clients } of nodes) {
    await server.close();
    await clients[1].ping();
    await Promise.all(clients.map((client) => client.quit()));
  }
}
