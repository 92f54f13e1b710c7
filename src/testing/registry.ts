import type { Connection, Peer } from '../server/connection';
import { addressKey, type Address } from './address';
import { Endpoint } from './endpoint';

const REGISTRY = Symbol.for('redis-double.endpoints');

/** On the global object, so that it outlives `jest.resetModules()` and is one for all copies of this module. */
export const endpoints = ((globalThis as { [REGISTRY]?: Map<string, Endpoint> })[REGISTRY] ??= new Map<
  string,
  Endpoint
>());

/** What answers at an address. It comes into being on first use. */
export function endpointAt(address: Address): Endpoint {
  const key = addressKey(address);
  let endpoint = endpoints.get(key);
  if (!endpoint) endpoints.set(key, (endpoint = new Endpoint(address)));
  return endpoint;
}

/** Connects a client. Undefined means ECONNREFUSED. */
export function dial(address: Address, peer: Peer): Connection | undefined {
  return endpointAt(address).accept(peer);
}
