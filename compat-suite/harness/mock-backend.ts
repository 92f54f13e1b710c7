import ioredis from '../../adapters/ioredis';
import nodeRedis from '../../adapters/redis';
import { createServer, type RedisDouble } from '../../src/index';
import { emulate, freePort } from '../../test/support/real-redis';
import { SERVICE, type Address, type Target, type Topology } from './backends';
import { WireConnection } from './wire';

const OPTIONS = { standalone: {}, cluster: { cluster: true }, sentinel: { sentinel: SERVICE } };

function nodesOf(server: RedisDouble, topology: Topology): Address[] {
  if (topology === 'standalone') return [server];
  if (topology === 'cluster') return server.cluster.masters;
  const { sentinels, master, replicas } = server.sentinel;
  return [...sentinels, master, ...replicas];
}

/** A new mock, which the clients reach in memory through the adapters. */
export async function mockTarget(topology: Topology = 'standalone'): Promise<Target & { server: RedisDouble }> {
  const server = createServer({ emulate, ...OPTIONS[topology] });
  let listening: Promise<Address> | undefined;
  return {
    name: 'the mock',
    server,
    ioredis: ioredis as Target['ioredis'],
    nodeRedis: nodeRedis as Target['nodeRedis'],
    nodes: nodesOf(server, topology).map(({ host, port }) => ({ host, port })),
    async openWire(protocol) {
      listening ??= server.listen({ port: 0 });
      return WireConnection.open((await listening).port, protocol);
    },
    forChild: async () => ({ port: await freePort(), nodeArgs: ['--import', 'redis-double/register'] }),
    release: () => server[Symbol.asyncDispose](),
  };
}
