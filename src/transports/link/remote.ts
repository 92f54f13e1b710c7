// The connection behind `connectServer`.
import type { NetConnectOpts, Socket } from 'node:net';
import { URL } from 'node:url';
import type { PerformLater } from '../../controls/operations';
import { isLoopback, plainHost } from '../../data/hosts';
import { misuse } from '../../data/usage';
import { describeAddress, parseAddress, type Address } from '../../network/address';
import { codeOf, failure } from '../failure';
import { sidePath, type Greeting } from './door';
import { knock } from './knock';
import { Link } from './link';
import { feed, wireOf } from './sockets';

function credentialsIn(target: string): Pick<Greeting, 'username' | 'password'> {
  if (!/^rediss?:\/\//i.test(target)) return {};
  const { username, password } = new URL(target);
  return { username: decodeURIComponent(username), password: decodeURIComponent(password) };
}

/** The places to try in turn. No name is looked up, so none can lead off this machine. */
function* placesOf(address: Address): Generator<NetConnectOpts> {
  if ('path' in address) return yield address;
  const { port } = address;
  const host = plainHost(address.host);
  yield* (host === 'localhost' ? ['127.0.0.1', '::1'] : [host]).map((ip) => ({ host: ip, port }));
  yield { path: sidePath(port) };
}

const NOT_THERE = /^(ECONNREFUSED|ENOENT|EADDRNOTAVAIL|EAFNOSUPPORT|ENETUNREACH)$/;

async function reach(address: Address, greeting: Omit<Greeting, 'version'>): Promise<Socket> {
  let refusal: unknown;
  for (const place of placesOf(address)) {
    try {
      return await knock(place, greeting);
    } catch (error) {
      if (!NOT_THERE.test(codeOf(error) ?? '')) throw error;
      refusal ??= error;
    }
  }
  throw refusal;
}

export interface Controlled {
  readonly host: string;
  readonly port: number;
  readonly url: string;
  readonly perform: PerformLater;
  /** Waits for what has been asked. */
  disconnect(): Promise<void>;
}

export async function control(target: string | number | URL): Promise<Controlled> {
  const address = parseAddress(target);
  const { host, port, url } = describeAddress(address);
  if ('host' in address && !isLoopback(host))
    throw misuse(`connectServer() takes the loopback address of a server that listens, and ${url} is not one`);
  const socket = await reach(address, { url, ...credentialsIn(`${target}`) }).catch((error: unknown) => {
    throw failure(`control ${url}`, error);
  });
  const link = new Link(wireOf(socket), () => `redis-double: the connection to ${url} has closed`);
  feed(socket, link);

  let latest: Promise<unknown> = Promise.resolve();
  const perform = ((name, ...args) => (latest = link.answerTo(name, args))) as PerformLater;
  const disconnect = async (): Promise<void> => {
    await latest.catch(() => undefined);
    link.ended();
    socket.destroy();
  };
  return { host, port, url, perform, disconnect };
}
