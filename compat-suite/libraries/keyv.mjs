import { setTimeout as sleep } from 'node:timers/promises';
import KeyvRedis from '@keyv/redis';
import Keyv from 'keyv';
import { see, url } from './program.mjs';

const cache = new Keyv(new KeyvRedis(url), { namespace: 'users' });

await cache.set('tom', { age: 30 }, 60_000);
const tom = await cache.get('tom');

see('an object comes back', tom);
await cache.setMany([
  { key: 'ann', value: 1 },
  { key: 'brief', value: 2, ttl: 10 },
]);
await sleep(30);
see('many, one expired', await cache.get(['tom', 'ann', 'brief']));
see('deleted', [await cache.delete('ann'), await cache.has('ann')]);
const entries = [];
for await (const entry of cache.iterator()) entries.push(entry);
see('iterated', entries);
await cache.clear();
see('cleared', await cache.get('tom'));
await cache.disconnect();
