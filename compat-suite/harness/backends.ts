import * as ioredis from 'ioredis';
import * as nodeRedis from 'redis';
import mockIoredis from '../../adapters/ioredis';
import mockNodeRedis from '../../adapters/redis';
import { createServer } from '../../src/index';
import { freePort, startRealRedis, type RealRedis } from '../../test/support/real-redis';
import { WireConnection } from './wire';

/** An empty server, with the client libraries that reach it. */
export interface Target {
  name: string;
  ioredis: typeof ioredis;
  nodeRedis: typeof nodeRedis;
  /** Where those libraries find it. */
  address: { host: string; port: number };
  openWire(protocol?: 2 | 3): Promise<WireConnection>;
  /** How another process reaches a server like it on loopback. */
  forChild(): Promise<{ port: number; nodeArgs: string[] }>;
  release(): Promise<void>;
}

export type Backend = () => Promise<Target>;

/** A new mock, which the clients reach in memory through the adapters. */
export async function mockTarget() {
  const server = createServer();
  let listening: Promise<{ port: number }> | undefined;
  return {
    name: 'the mock',
    server,
    ioredis: mockIoredis as typeof ioredis,
    nodeRedis: mockNodeRedis as typeof nodeRedis,
    address: { host: server.host, port: server.port },
    async openWire(protocol?: 2 | 3) {
      listening ??= server.listen({ port: 0 });
      return WireConnection.open((await listening).port, protocol);
    },
    forChild: async () => ({ port: await freePort(), nodeArgs: ['--import', 'redis-double/register'] }),
    async release() {
      await server.close();
      server.reset();
    },
  };
}

/** Commands whose effects outlast a flush. A server that has run one is replaced. */
const LASTING = /cmdstat_(config\|(set|resetstat)|acl\||debug|client\|pause|replicaof|slaveof|\w*save)/;
const FLUSHES = [['FLUSHALL'], ['SCRIPT', 'FLUSH'], ['FUNCTION', 'FLUSH']];

/** Real servers, used again where a flush makes them as good as new. */
export class RealServers {
  private readonly idle: { server: RealRedis; control: WireConnection }[] = [];

  readonly target: Backend = async () => {
    const entry = this.idle.pop() ?? (await this.start());
    const { server, control } = entry;
    return {
      name: 'Redis',
      ioredis,
      nodeRedis,
      address: { host: '127.0.0.1', port: server.port },
      openWire: (protocol) => WireConnection.open(server.port, protocol),
      forChild: async () => ({ port: server.port, nodeArgs: [] }),
      release: async () => {
        // A scenario may have killed the control connection or the server, which also rules out another use.
        const used = await control.demand(['INFO', 'commandstats']).catch(() => undefined);
        if (used === undefined || LASTING.test(used)) return server.stop();
        await control.pipeline([['CLIENT', 'KILL', 'SKIPME', 'yes'], ...FLUSHES]);
        this.idle.push(entry);
      },
    };
  };

  async stop(): Promise<void> {
    await Promise.all(this.idle.splice(0).map(({ server }) => server.stop()));
  }

  private async start() {
    const server = await startRealRedis();
    return { server, control: await WireConnection.open(server.port) };
  }
}
