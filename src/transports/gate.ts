import { rmSync } from 'node:fs';
import type { Endpoint, Gate } from '../network/endpoint';
import { claimPort } from '../network/registry';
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

/** Serves an endpoint over TCP. The port is shut while the endpoint is stopped, and is the same when it starts again. */
export async function openPort(endpoint: Endpoint, options: ListenOptions): Promise<Listener> {
  const first = await listen(endpoint.server, options);
  const gate = openGate(endpoint, first, () => listen(endpoint.server, { ...options, port: first.port }));
  const releasePort = claimPort(first.port, endpoint);
  return {
    ...gate,
    close() {
      releasePort();
      return gate.close();
    },
  };
}

/** The same for a Unix socket, which is removed as the process ends. */
export async function openPath(endpoint: Endpoint, path: string, mode: number): Promise<Listener> {
  const relisten = (): Promise<Listener> => listenOnPath(endpoint.server, path, mode);
  const gate = openGate(endpoint, await relisten(), relisten);
  process.on('exit', () => rmSync(path, { force: true }));
  return gate;
}
