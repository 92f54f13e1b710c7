import { afterAll, beforeAll } from 'vitest';
import { WireConnection } from '../../compat-suite/harness/wire';
import { createServer } from '../../src/index';
import { emulate, startRealRedis, type RealRedis } from './real-redis';

/** Gives a suite a connection to the mock and one to a real Redis of its own. */
export function besideRedis() {
  const connections = {} as { mock: WireConnection; real: WireConnection };
  const server = createServer({ emulate });
  let redis: RealRedis;
  beforeAll(async () => {
    redis = await startRealRedis();
    connections.real = await WireConnection.open(redis.port, 3);
    connections.mock = await WireConnection.open((await server.listen({ port: 0 })).port, 3);
  });
  afterAll(() => Promise.all([redis.stop(), server.close()]));
  return connections;
}
