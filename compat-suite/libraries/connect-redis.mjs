import { once } from 'node:events';
import { RedisStore } from 'connect-redis';
import express from 'express';
import session from 'express-session';
import { createClient } from 'redis';
import { host, see, url } from './program.mjs';

const client = await createClient({ url }).connect();
const store = new RedisStore({ client });

const app = express();
app.use(session({ store, secret: 'not a secret', resave: false, saveUninitialized: false }));
app.get('/visit', (request, response) => {
  request.session.visits = (request.session.visits ?? 0) + 1;
  response.json(request.session.visits);
});

app.get('/leave', (request, response) => request.session.destroy(() => response.json('gone')));
const server = app.listen(0, host);
await once(server, 'listening');
const get = (path, headers) => fetch(`http://${host}:${server.address().port}${path}`, { headers });

const first = await get('/visit');
const cookie = first.headers.get('set-cookie').split(';')[0];
see('first visit', await first.json());
see('second visit', await (await get('/visit', { cookie })).json());
see('a stranger', await (await get('/visit')).json());
see('sessions', await store.length());
see('they last a day', (await client.ttl((await client.keys('sess:*'))[0])) > 86_000);
see('leaving', await (await get('/leave', { cookie })).json());
see(
  'left',
  (await store.all()).map(({ visits }) => visits),
);
server.close();
server.closeAllConnections();
await client.close();
