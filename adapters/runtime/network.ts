import type { SrvRecord } from 'node:dns';
import { DEFAULT_PORT, MAX_PORT, passesThrough, type Address } from '../../src/core';
import { builtin } from '../loader/host';
import { MemorySocket } from '../socket';
import { nextTurn } from './scheduling';

export interface ConnectOptions {
  host?: string;
  port?: number | string;
  path?: string;
}

export function dialledAddress({ host, port, path }: ConnectOptions): Address {
  if (path) return { path };
  const number = Number(port);
  if (Number.isInteger(number) && number >= 0 && number <= MAX_PORT) return { host: host || 'localhost', port: number };
  const error = new RangeError(`Port should be >= 0 and < 65536. Received type ${typeof port} (${port}).`);
  throw Object.assign(error, { code: 'ERR_SOCKET_BAD_PORT' });
}

// A name stands for itself, so that a client that resolves it first reaches the same server as one that does not.
const dns = {
  lookup(host: string, callback: (error: null, address: string, family: number) => void): void {
    nextTurn(() => callback(null, host, 4));
  },
  resolveSrv(host: string, callback: (error: null, records: SrvRecord[]) => void): void {
    nextTurn(() => callback(null, [{ name: host, port: DEFAULT_PORT, priority: 0, weight: 1 }]));
  },
};

const dnsPromises = { lookup: (host: string) => Promise.resolve({ address: host, family: 4 }) };

const connector = (encrypted: boolean, speaksValues: boolean) => (options: ConnectOptions) => {
  const address = dialledAddress(options);
  if (!passesThrough(address)) return new MemorySocket(address, encrypted, speaksValues);
  return (builtin(encrypted ? 'node:tls' : 'node:net') as { connect(options: object): unknown }).connect(options);
};
const realNet = (): typeof import('node:net') => builtin('node:net') as typeof import('node:net');
const [isIP, isIPv4, isIPv6] = (['isIP', 'isIPv4', 'isIPv6'] as const).map(
  (name) => (text: string) => realNet()[name](text),
);

/** All of the network that a client gets. It opens no socket and looks up no name, but for `passthrough`. */
export function networkModules(speaksValues: boolean): Record<string, () => unknown> {
  const connect = connector(false, speaksValues);
  const net = { connect, createConnection: connect, isIP, isIPv4, isIPv6 };
  const tls = { connect: connector(true, speaksValues) };
  return { net: () => net, tls: () => tls, dns: () => dns, 'dns/promises': () => dnsPromises };
}
