import type { Endpoint, Gate } from '../network/endpoint';
import { claimPort } from '../network/registry';
import { listen, type Listener, type ListenOptions } from './tcp';

export interface OpenGate {
  readonly host: string;
  readonly port: number;
  close(): Promise<void>;
}

/** Serves an endpoint over TCP. The port is shut while the endpoint is stopped, and is the same when it starts again. */
export async function openGate(endpoint: Endpoint, options: ListenOptions): Promise<OpenGate> {
  const first = await listen(endpoint.server, options);
  const { host, port } = first;
  let latest: Promise<Listener | void> = Promise.resolve(first);
  const gate: Gate = {
    open: () => void (latest = latest.then(() => listen(endpoint.server, { ...options, port }))),
    shut: () => void (latest = latest.then((listener) => listener?.close())),
  };
  endpoint.gates.add(gate);
  if (endpoint.isStopped) gate.shut();
  const releasePort = claimPort(port, endpoint);
  return {
    host,
    port,
    async close() {
      endpoint.gates.delete(gate);
      releasePort();
      gate.shut();
      await latest;
    },
  };
}
