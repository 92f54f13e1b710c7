import type * as ioredis from 'ioredis';
import type * as nodeRedis from 'redis';
import type { WireConnection } from './wire';

export type Topology = 'standalone' | 'cluster' | 'sentinel';

export interface Address {
  host: string;
  port: number;
}

/** An empty server, with the client libraries that reach it. */
export interface Target {
  name: string;
  ioredis: typeof ioredis;
  nodeRedis: typeof nodeRedis;
  /** One server; or a cluster's three masters; or a sentinel, the master of `mymaster` and its replica. */
  nodes: Address[];
  openWire(protocol?: 2 | 3): Promise<WireConnection>;
  /** How another process reaches a server like it on loopback. */
  forChild(): Promise<{ port: number; nodeArgs: string[] }>;
  release(): Promise<void>;
}

export type Backend = (topology?: Topology) => Promise<Target>;

export const SERVICE = 'mymaster';
