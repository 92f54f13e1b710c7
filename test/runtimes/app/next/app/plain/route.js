import { Redis as Upstash } from '@upstash/redis';
import Redis from 'ioredis';
import { createClient } from 'redis';

export const dynamic = 'force-dynamic';

const url = process.env.REDIS_URL;
const redis = new Redis(url, { lazyConnect: true });

export async function GET() {
  await redis.incr('visits');
  const visits = String(await (await createClient({ url }).connect()).incr('visits'));
  const upstash = await new Upstash({ url: url.replace('redis:', 'http:'), token: 'token' }).incr('upstash');
  return Response.json({ edition: 'first', visits, upstash });
}
