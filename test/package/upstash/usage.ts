import type { Redis as RealRedis } from '@upstash/redis';
import { createServer } from 'redis-double';
import { Redis, type SetCommandOptions } from 'redis-double/upstash';
import { Redis as Cloudflare } from 'redis-double/upstash/cloudflare';
import { errors } from 'redis-double/upstash/node';

export async function use(options: SetCommandOptions): Promise<number | null> {
  const { url } = await createServer().listen({ protocol: 'upstash', token: 'secret' });
  // @ts-expect-error It needs a token.
  await createServer().listen({ protocol: 'upstash' });
  const redis: RealRedis = new Redis({ url, token: 'secret' });
  await Cloudflare.fromEnv().set('k', new errors.UpstashError('').name, options);
  return redis.get<number>('k');
}
