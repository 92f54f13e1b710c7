import { RedisDouble } from './redis-double';
import { DEFAULT_PORT, parseAddress } from './testing/address';
import type { Endpoint } from './testing/endpoint';
import { expectCluster, expectSentinels } from './testing/expect';
import { allEndpoints, endpointAt, ownEndpoint } from './testing/registry';
import { checkOptions } from './testing/usage';

export type { RedisDouble };
export type { Argument, CallResult } from './testing/call';
export type { ClockControls } from './testing/clock-controls';
export type { Delay, Failure, FaultTarget, Undo } from './testing/faults';
export type { DatabaseChoice, Dump, Expiring, PlainData, PlainValue } from './testing/plain/shapes';
export type { RecordedCommand } from './testing/record';
export type { Snapshot } from './testing/snapshot';
export type { ClusterControls, ClusterMaster } from './testing/topology/cluster';
export type { NodeControls } from './testing/topology/nodes';
export type { SentinelControls } from './testing/topology/sentinel';

export interface ServerOptions {
  /** Makes SPOP, SRANDMEMBER, RANDOMKEY and their like give the same answers on every run. */
  randomSeed?: number;
  /** Makes it a cluster now, without waiting for a cluster client. */
  cluster?: boolean;
  /** Makes it a sentinel now, and gives the controls of the master that has this name. */
  sentinel?: string;
}

const handles = new WeakMap<Endpoint, RedisDouble>();

function handleOf(endpoint: Endpoint, { randomSeed, cluster, sentinel }: ServerOptions): RedisDouble {
  if (cluster) expectCluster([endpoint.address]);
  const master = sentinel === undefined ? endpoint : endpointAt(expectSentinels([endpoint.address], sentinel));
  const target = master.deployment === endpoint.deployment ? endpoint : master;
  let handle = handles.get(target);
  if (!handle) handles.set(target, (handle = new RedisDouble(target.address)));
  if (randomSeed !== undefined) handle.randomSeed = randomSeed;
  return handle;
}

const OPTIONS = ['randomSeed', 'cluster', 'sentinel'];

/** The server that clients reach at an address: `'cache:6380'`, a port or a `redis://` URL; by default localhost:6379. */
export function getServer(address: string | number | URL = DEFAULT_PORT, options: ServerOptions = {}): RedisDouble {
  checkOptions('getServer', options, OPTIONS);
  return handleOf(endpointAt(parseAddress(address)), options);
}

/** A new server at an address of its own, for a test that shares nothing. */
export function createServer(options: ServerOptions = {}): RedisDouble {
  checkOptions('createServer', options, OPTIONS);
  return handleOf(ownEndpoint(), options);
}

/** Resets every server. */
export function resetAll(): void {
  for (const deployment of new Set(allEndpoints().map((endpoint) => endpoint.deployment))) deployment.reset();
}
