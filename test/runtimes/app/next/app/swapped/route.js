import { getServer } from 'redis-double';
import Redis from 'redis-double/ioredis';
import { createClient } from 'redis-double/redis';
import { Redis as Upstash } from 'redis-double/upstash';

export const dynamic = 'force-dynamic';

const url = process.env.REDIS_URL;
const redis = new Redis(url);

export async function GET() {
  await redis.eval('return redis.call("INCR", KEYS[1])', 1, 'visits');
  await (await createClient({ url }).connect()).incr('visits');
  const upstash = await new Upstash({ url: url.replace('redis:', 'http:'), token: 'token' }).incr('upstash');
  return Response.json({ edition: 'first', visits: getServer(url).call('GET', 'visits'), upstash });
}
