import { addressKey, type Address } from './address';
import { callOn, type Argument, type CallResult } from '../controls/call';
import type { Deployment } from './deployment';
import { readEntries, writeEntries } from './entries';
import { Endpoint } from './endpoint';
import { assign, findEndpoint } from './registry';
import { misuse } from '../data/usage';

const MAX_PORT = 65535;

/** One server of a cluster or of a sentinel's service. */
export interface NodeControls {
  readonly host: string;
  readonly port: number;
  /** Runs a command on this node alone. */
  call(...args: Argument[]): CallResult;
  dropConnections(): void;
  stop(): void;
  start(): void;
}

export function controlsOf(node: Endpoint): NodeControls {
  return {
    host: node.host,
    port: node.port,
    call: (...args) => callOn(node, args),
    dropConnections: () => node.dropConnections(),
    stop: () => node.stop(),
    start: () => node.start(),
  };
}

/** A new node of a deployment, on the first port after another node's that nothing uses. */
export function spawn(deployment: Deployment, { host, port: after }: Pick<Endpoint, 'host' | 'port'>): Endpoint {
  let port = after;
  do port = (port % MAX_PORT) + 1;
  while (findEndpoint({ host, port }));
  const node = assign({ host, port }, new Endpoint({ host, port }));
  deployment.add(node);
  return node;
}

export function checkKind({ deployment, address }: Endpoint, wanted: string): void {
  const { kind } = deployment.layout;
  if (kind !== 'standalone' && kind !== wanted)
    throw misuse(`${addressKey(address)} is part of a ${kind} set-up, so it cannot be in a ${wanted} one`);
}

/**
 * Takes the keys out of lone servers that are about to become part of something else. The function that it returns
 * gives them, and the servers' scripts, to the masters of that.
 */
export function takeContents(nodes: Endpoint[]): (heir: Deployment) => void {
  const entries = nodes.flatMap(({ deployment }) => readEntries(deployment));
  for (const { server } of nodes) server.turn(() => server.flush());
  return (heir) => {
    writeEntries(heir, entries);
    for (const { scripts } of heir.layout.masters.map((master) => master.server)) {
      for (const { server } of nodes) {
        server.scripts.bodies.forEach((body, sha) => scripts.add(sha, body, false));
        server.scripts.libraries.forEach((code, name) => scripts.libraries.set(name, code));
      }
    }
  };
}

export const distinct = (addresses: Address[]): Address[] => [
  ...new Map(addresses.map((address) => [addressKey(address), address])).values(),
];
