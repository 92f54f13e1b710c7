import { checkOptions } from './data/usage';
import { checkServerOptions, handleOf, serverAt, setUp, type ServerOptions } from './handles';
import { addressKey, DEFAULT_PORT, parseAddress } from './network/address';
import { destinationOf } from './network/clients';
import type { Endpoint } from './network/endpoint';
import { addTo, defaults, SHARED_OPTIONS, toSetup, type Options } from './network/options';
import { passedThrough } from './network/passthrough';
import { allEndpoints, deploymentsOf, ownEndpoint, resetAll as resetUsed } from './network/registry';
import type { RedisDouble } from './redis-double';

export { connectServer } from './remote-server';
export type { Options, RedisDouble, ServerOptions };
export type { RemoteServer } from './remote-server';
export type { Argument, CallResult } from './controls/call';
export type { FaultTarget } from './controls/fault-rules';
export type { Delay, Failure, Undo } from './controls/faults';
export type { DatabaseChoice, Dump, PlainData, PlainValue } from './controls/shapes';
export type { HistoryEntry, HistoryReply, RecordedCommand } from './network/history-shapes';
export type { StubFunction, StubReply } from './controls/stubs';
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

/**
 * The server that a client talks to, or the one at an address: `'cache:6380'`, a port or a `redis://` URL. By default
 * it is the one at localhost:6379.
 */
export function getServer(
  target: string | number | URL | object = DEFAULT_PORT,
  options: ServerOptions = {},
): RedisDouble {
  return serverAt(destinationOf(target), options);
}

/** Every server in use, the oldest first. A cluster, or a master with its sentinels, is one. */
export function servers(): RedisDouble[] {
  const firsts = new Map<object, Endpoint>();
  for (const endpoint of allEndpoints())
    if (!firsts.has(endpoint.deployment)) firsts.set(endpoint.deployment, endpoint);
  return [...firsts.values()].map(handleOf);
}

/** A new server at an address of its own, for a test that shares nothing. */
export function createServer(options: ServerOptions = {}): RedisDouble {
  checkServerOptions('createServer', options);
  const setup = toSetup(options);
  return setUp(ownEndpoint(), options, setup);
}

/** Sets options for all servers, present and to come, except where one was given its own. Calls add up. */
export function configure(options: Options): void {
  checkOptions('configure', options, SHARED_OPTIONS);
  const setup = toSetup(options);
  const changes = deploymentsOf(allEndpoints()).map((deployment) => deployment.prepare(setup, 'default'));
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
