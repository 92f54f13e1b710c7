// Compiled as both CommonJS and an ES module: the entries' types must be the installed clients' own.
import type { Redis as RealRedis } from 'ioredis';
import type { createClient as realCreateClient } from 'redis';
import { createServer, getServer, servers, type HistoryEntry, type RedisDouble } from 'redis-double';
import { Cluster, Redis, type RedisOptions } from 'redis-double/ioredis';
import { createClient, type RedisClientType } from 'redis-double/redis';
import 'redis-double/register';

const server: RedisDouble = createServer();
interface User {
  name: string;
  nickname?: string;
}
declare const fixture: { user: User; profile: { $json: User } };
server.seed(fixture);
server.seed({ ...server.dump(), other: server.dump().$db?.[3]?.other ?? '' });
// @ts-expect-error Redis has no null value.
server.seed({ name: null });

const options: RedisOptions = { host: server.host, port: server.port };
const ioredis: RealRedis = new Redis(options);
export const value: Promise<string | null> = ioredis.get('key');
// @ts-expect-error GET needs a key.
void ioredis.get();

new Redis({ data: { user: { name: 'Tom' } }, notifyKeyspaceEvents: 'KEA' });
new Cluster([], { redisOptions: { data: { visits: 1 } } });

export const create: typeof realCreateClient = createClient;
const client: RedisClientType = createClient({ url: server.url });
// @ts-expect-error GET needs a key.
void client.get();

export const history: HistoryEntry[] = [getServer(client), getServer(ioredis), ...servers()][0].history();
export const hits: number = server.stub({ command: 'GET' }, ([, key]) => (key === 'a' ? { b: [1] } : undefined)).hits;
