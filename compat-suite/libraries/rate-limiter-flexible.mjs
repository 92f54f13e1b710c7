import Redis from 'ioredis';
import { RateLimiterRedis } from 'rate-limiter-flexible';
import { createClient } from 'redis';
import { see, url } from './program.mjs';

const redis = new Redis(url);
const limiter = new RateLimiterRedis({ storeClient: redis, points: 2, duration: 60 });

await limiter.consume('tom');
await limiter.consume('tom');
const refusal = await limiter.consume('tom').catch((result) => result);

const summary = (result) => [result.consumedPoints, result.remainingPoints, result.msBeforeNext > 30_000];
see('the third call is refused', summary(refusal));

const client = await createClient({ url }).connect();
const twin = new RateLimiterRedis({ storeClient: client, useRedisPackage: true, points: 2, duration: 60 });
see('node-redis shares the count', summary(await twin.get('tom')));
see('a reward', summary(await twin.reward('tom', 2)));
await twin.block('ann', 600);
see('a block', summary(await limiter.consume('ann').catch((result) => result)));
see('deleted', [await limiter.delete('tom'), await twin.get('tom')]);
await Promise.all([redis.quit(), client.close()]);
