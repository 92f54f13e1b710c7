import Redis from 'ioredis';
import Redlock from 'redlock';
import { see, url } from './program.mjs';

const redis = new Redis(url);
const redlock = new Redlock([redis], { retryCount: 0 });

const lock = await redlock.acquire(['invoice:7'], 10_000);
const rival = await redlock.acquire(['invoice:7'], 10_000).catch((error) => error.name);
await lock.release();

see('a rival is refused', rival);
const extended = await (await redlock.acquire(['a', 'b'], 10_000)).extend(60_000);
see('an extension covers every key', (await redis.ttl('b')) > 30);
await extended.release();
see('released', await redis.keys('*'));

await redlock.acquire(['forgotten'], 30);
const patient = { retryCount: 500, retryDelay: 10, retryJitter: 0 };
see('a forgotten lock runs out', await redlock.using(['forgotten'], 10_000, patient, async () => 'taken'));
await redis.quit();
