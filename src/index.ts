import type { Listener, ListenOptions } from './io/tcp';
import { Client } from './state/client';
import { DEFAULT_PORT, parseAddress } from './testing/address';
import { call, type Argument, type CallResult } from './testing/call';
import type { Endpoint } from './testing/endpoint';
import { endpointAt, endpoints } from './testing/registry';

export class RedisDouble {
  readonly host: string;
  readonly port: number;
  readonly url: string;
  readonly #endpoint: Endpoint;
  readonly #client: Client;
  readonly #listeners: Listener[] = [];

  constructor(endpoint: Endpoint) {
    const { address } = endpoint;
    this.#endpoint = endpoint;
    this.#client = new Client(endpoint.server);
    this.host = 'path' in address ? address.path : address.host;
    this.port = 'path' in address ? 0 : address.port;
    this.url = `redis://${this.host}:${this.port}`;
  }

  call(...args: Argument[]): CallResult {
    return call(this.#endpoint.server, this.#client, args);
  }

  reset(): void {
    const { server } = this.#endpoint;
    server.turn(() => server.reset());
  }

  async listen(options: ListenOptions): Promise<{ port: number }> {
    const { listen } = require('./io/tcp') as typeof import('./io/tcp');
    const listener = await listen(this.#endpoint.server, options);
    this.#listeners.push(listener);
    return { port: listener.port };
  }

  async close(): Promise<void> {
    await Promise.all(this.#listeners.splice(0).map((listener) => listener.close()));
  }
}

export function getServer(address: string | number = DEFAULT_PORT): RedisDouble {
  return new RedisDouble(endpointAt(parseAddress(address)));
}

export function createServer(): RedisDouble {
  return getServer(`server-${endpoints.size}.redis-double.invalid`);
}

export function resetAll(): void {
  for (const endpoint of endpoints.values()) new RedisDouble(endpoint).reset();
}
