import { rmSync } from 'node:fs';
import { isLoopback } from '../data/hosts';
import type { Endpoint, Gate } from '../network/endpoint';
import { claimPort } from '../network/registry';
import { linking } from './heavy';
import type { Door } from './link/door';
import { advertise, ownName } from './ports';
import type { TakeLink } from './socket-peer';
import { listen, listenOnPath, type Listener, type ListenOptions } from './tcp';

/** Has a listener go down and up with an endpoint. `relisten` must listen where `first` does. */
function openGate(endpoint: Endpoint, first: Listener, relisten: () => Promise<Listener>): Listener {
  let latest: Promise<Listener | void> = Promise.resolve(first);
  const gate: Gate = {
    open: () => void (latest = latest.then(relisten)),
    shut: () => void (latest = latest.then((listener) => listener?.close())),
  };
  endpoint.gates.add(gate);
  if (endpoint.isStopped) gate.shut();
  return {
    ...first,
    async close() {
      endpoint.gates.delete(gate);
      gate.shut();
      await latest;
    },
  };
}

const WILDCARD_HOSTS = new Map([
  ['0.0.0.0', '127.0.0.1'],
  ['::', '::1'],
]);

/** Where a client on this machine finds a listener. */
export const dialledHost = (host: string): string => WILDCARD_HOSTS.get(host) ?? host;

/**
 * As `openGate`, for a TCP port. Redirected clients that dial it, here or in a descendant, reach the endpoint too.
 * `onClose` runs as it begins to close.
 */
export function servePort(
  endpoint: Endpoint,
  first: Listener,
  relisten: () => Promise<Listener>,
  onClose: () => void,
): Listener {
  const { port } = first;
  const host = dialledHost(first.host);
  const gate = openGate(endpoint, first, relisten);
  const undos = [claimPort(port, endpoint, host), onClose];
  if (isLoopback(host)) undos.push(advertise({ host, port, name: ownName() }));
  return {
    ...gate,
    close() {
      for (const undo of undos) undo();
      return gate.close();
    },
  };
}

/** Lets other processes' links in at a listener. The code for that is read when it is first needed. */
class Doorway {
  private opened?: Door = undefined;

  constructor(private readonly endpoint: Endpoint) {}

  private get door(): Door {
    return (this.opened ??= new (linking().Door)(this.endpoint));
  }

  readonly takeLink: TakeLink = (...args) => this.door.enter(...args);

  /** Lets them in while the port is shut too. Gives the function that ends them all. */
  standBy(port: number): () => void {
    const { gates, isStopped } = this.endpoint;
    const gate: Gate = { open: () => this.opened?.closeSide(), shut: () => this.door.openSide(port) };
    gates.add(gate);
    if (isStopped) gate.shut();
    return () => {
      gates.delete(gate);
      this.opened?.close();
    };
  }
}

/** Serves an endpoint over TCP. The port is shut while the endpoint is stopped, and is the same when it starts again. */
export async function openPort(endpoint: Endpoint, options: ListenOptions): Promise<Listener> {
  const door = new Doorway(endpoint);
  const { takeLink } = door;
  const first = await listen(endpoint.server, { ...options, takeLink });
  const { port } = first;
  const relisten = (): Promise<Listener> => listen(endpoint.server, { ...options, port, takeLink });
  return servePort(endpoint, first, relisten, door.standBy(port));
}

/** The same for a Unix socket, which is removed as the process ends. */
export async function openPath(endpoint: Endpoint, path: string, mode: number): Promise<Listener> {
  const { takeLink } = new Doorway(endpoint);
  const relisten = (): Promise<Listener> => listenOnPath(endpoint.server, path, mode, takeLink);
  const gate = openGate(endpoint, await relisten(), relisten);
  process.on('exit', () => rmSync(path, { force: true }));
  return gate;
}
