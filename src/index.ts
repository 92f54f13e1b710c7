import { checkOptions } from './data/usage';
import { addressKey, DEFAULT_PORT, parseAddress } from './network/address';
import { expectSentinels } from './network/announce';
import { ensureCluster } from './network/cluster';
import { toShape, type ClusterShape } from './network/cluster-shape';
import type { Endpoint } from './network/endpoint';
import { addTo, defaults, Options, SHARED_OPTIONS, toSetup, type Setup } from './network/options';
import { allEndpoints, endpointAt, findEndpoint, ownEndpoint, resetAll as resetUsed } from './network/registry';
import { RedisDouble } from './redis-double';
import { passedThrough } from './transports/home';

export { connectServer } from './remote-server';
export type { Options, RedisDouble };
export type { RemoteServer } from './remote-server';
export type { Argument, CallResult } from './controls/call';
export type { Delay, Failure, FaultTarget, Undo } from './controls/faults';
export type { DatabaseChoice, Dump, PlainData, PlainValue } from './controls/shapes';
export type { RecordedCommand } from './controls/record';
export type { Snapshot } from './controls/snapshot';
export type {
  ClockControls,
  ClusterControls,
  ClusterMaster,
  NodeControls,
  ReplicaControls,
  SentinelControls,
} from './controls/handle-types';
export type { Expiring } from './data/plain/shapes';

export interface ServerOptions extends Options {
  /** Makes it a cluster now, without waiting for a cluster client. `replicas` are for each master. */
  cluster?: boolean | Partial<ClusterShape>;
  /** Makes it a sentinel now, and gives the controls of the master that has this name. */
  sentinel?: string;
}

const handles = new WeakMap<Endpoint, RedisDouble>();

function handleOf(endpoint: Endpoint, { cluster, sentinel }: ServerOptions, setup: Setup): RedisDouble {
  // Before it becomes a cluster or a sentinel, so that a refusal changes nothing.
  if (cluster || sentinel !== undefined) endpoint.deployment.prepare(setup, 'own');
  if (cluster) ensureCluster([endpoint.address], cluster === true ? undefined : toShape(cluster));
  const master = sentinel === undefined ? endpoint : endpointAt(expectSentinels([endpoint.address], sentinel));
  const target = master.deployment === endpoint.deployment ? endpoint : master;
  let handle = handles.get(target);
  if (!handle) handles.set(target, (handle = new RedisDouble(target.address)));
  target.deployment.prepare(setup, 'own')();
  return handle;
}

const OPTIONS = [...SHARED_OPTIONS, 'cluster', 'sentinel'];

/** The server that clients reach at an address: `'cache:6380'`, a port or a `redis://` URL; by default localhost:6379. */
export function getServer(address: string | number | URL = DEFAULT_PORT, options: ServerOptions = {}): RedisDouble {
  checkOptions('getServer', options, OPTIONS);
  const place = parseAddress(address);
  const setup = toSetup(options, findEndpoint(place)?.deployment.own);
  return handleOf(endpointAt(place), options, setup);
}

/** A new server at an address of its own, for a test that shares nothing. */
export function createServer(options: ServerOptions = {}): RedisDouble {
  checkOptions('createServer', options, OPTIONS);
  const setup = toSetup(options);
  return handleOf(ownEndpoint(), options, setup);
}

/** Sets options for all servers, present and to come, except where one was given its own. Calls add up. */
export function configure(options: Options): void {
  checkOptions('configure', options, SHARED_OPTIONS);
  const setup = toSetup(options);
  const deployments = new Set(allEndpoints().map((endpoint) => endpoint.deployment));
  const changes = [...deployments].map((deployment) => deployment.prepare(setup, 'default'));
  addTo(defaults, setup);
  for (const change of changes) change();
}

/** Lets clients really dial an address from now on, until the returned function is called. */
export function passthrough(address: string | number | URL): () => void {
  const key = addressKey(parseAddress(address));
  let isUndone = false;
  passedThrough.push(key);
  return () => {
    if (!isUndone) passedThrough.splice(passedThrough.indexOf(key), 1);
    isUndone = true;
  };
}

/** Resets every server. */
export function resetAll(): void {
  resetUsed();
}
