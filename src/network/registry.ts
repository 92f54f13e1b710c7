import { Users } from '../features/acl/users';
import type { Connection, Peer } from '../kernel/connection';
import { addressKey, DEFAULT_PORT, type Address } from './address';
import type { Deployment } from './deployment';
import { Endpoint } from './endpoint';

/** No resolver answers for `.invalid`, so a client that was not redirected cannot reach anything there. */
const OWN_DOMAIN = '.redis-double.invalid';

const endpoints = new Map<string, Endpoint>();
/** Those that may have changed since the last `resetAll`. */
const used = new Set<Endpoint>();
let ownCount = 0;

/** Told of each server that comes into being on first use. If one throws, there is no server. */
export const endpointObservers = new Set<(endpoint: Endpoint) => void>();

export const allEndpoints = (): Endpoint[] => [...new Set(endpoints.values())];

export const deploymentsOf = (nodes: Iterable<Endpoint>): Deployment[] => [
  ...new Set(Array.from(nodes, (node) => node.deployment)),
];

export const findEndpoint = (address: Address): Endpoint | undefined => endpoints.get(addressKey(address));

/** Makes an address lead to an endpoint, which may have others. */
export function assign(address: Address, endpoint: Endpoint): Endpoint {
  endpoints.set(addressKey(address), endpoint);
  endpoint.onUse = () => used.add(endpoint);
  used.add(endpoint);
  return endpoint;
}

export function resetAll(): void {
  for (const deployment of deploymentsOf(used)) deployment.reset();
  // A reset may let a command through that was waiting.
  for (const endpoint of used) if (endpoint.server.stats.commandsProcessed === 0) used.delete(endpoint);
}

export function forget(address: Address): void {
  const endpoint = findEndpoint(address);
  if (endpoint && addressKey(endpoint.address) === addressKey(address)) {
    endpoint.onUse = undefined;
    used.delete(endpoint);
  }
  endpoints.delete(addressKey(address));
}

const listeningPorts = new Set<number>();

/** Whether one of our servers listens on this loopback port. */
export const isListening = (port: number): boolean => listeningPorts.has(port);

/** Sends redirected clients that dial a TCP port to the server behind it, until the returned function is called. */
export function claimPort(port: number, endpoint: Endpoint, host: string): () => void {
  const places = ['localhost', host].map((name) => ({ host: name, port }));
  const previous = places.map(findEndpoint);
  for (const address of places) assign(address, endpoint);
  listeningPorts.add(port);
  return () => {
    listeningPorts.delete(port);
    places.forEach((address, index) => (previous[index] ? assign(address, previous[index]) : forget(address)));
  };
}

/** What answers at an address. It comes into being on first use, standing in for a server that we know nothing of. */
export function endpointAt(address: Address): Endpoint {
  let endpoint = findEndpoint(address);
  if (!endpoint) {
    endpoint = new Endpoint(address);
    endpoint.server.get(Users).standsIn = true;
    for (const observe of endpointObservers) observe(endpoint);
    assign(address, endpoint);
  }
  return endpoint;
}

export const isOwn = (address: Address): boolean => 'host' in address && address.host.endsWith(OWN_DOMAIN);

/** An endpoint at an address that nothing else has. */
export function ownEndpoint(): Endpoint {
  const address = { host: `server-${++ownCount}${OWN_DOMAIN}`, port: DEFAULT_PORT };
  return assign(address, new Endpoint(address));
}

/** Connects a client. Undefined means ECONNREFUSED. */
export function dial(address: Address, peer: Peer): Connection | undefined {
  // A server that was disposed of must not come back, empty, when its clients reconnect.
  return (isOwn(address) ? findEndpoint(address) : endpointAt(address))?.accept(peer);
}

/** Asked before `dial`. Returns whether the server hangs; if so, `redial` is called when that is over. */
export const stall = (address: Address, redial: () => void): boolean => findEndpoint(address)?.stall(redial) ?? false;
