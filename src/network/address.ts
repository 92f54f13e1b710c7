// jsdom's own URL may lack `canParse`.
import { URL } from 'node:url';
import { hostAndPort, plainHost } from '../data/hosts';
import { misuse } from '../data/usage';

export type Address = { readonly host: string; readonly port: number } | { readonly path: string };

export const DEFAULT_PORT = 6379;

/** The spellings of the default server's host. Other loopback addresses have servers of their own. */
const LOCAL_HOSTS = new Set(['', 'localhost', '127.0.0.1', '::1', '0.0.0.0']);

/** The same for every spelling of one address. */
export function addressKey(address: Address): string {
  if ('path' in address) return address.path;
  const host = plainHost(address.host);
  return `${LOCAL_HOSTS.has(host) ? 'localhost' : host}:${Number(address.port)}`;
}

/** As a server's handle shows it. */
export function describeAddress(address: Address): { host: string; port: number; url: string } {
  if ('path' in address) return { host: address.path, port: 0, url: `unix://${address.path}` };
  const { host, port } = address;
  return { host, port: Number(port), url: `redis://${hostAndPort(host, port)}` };
}

/** The text is left out, since a URL may hold a password. */
const badAddress = (): TypeError =>
  misuse("an address is 'host:port', a port, a redis:// URL, an Upstash URL or a socket's path");

/**
 * Reads `host`, `host:port`, a port, a `redis://` or `valkey://` URL, or the path of a Unix socket. An Upstash URL, such
 * as `https://host`, names the same server as `rediss://host`, as it does on Upstash.
 */
export function parseAddress(text: string | number | URL): Address {
  const isText = typeof text === 'string' || (typeof text === 'object' && text !== null);
  if (!isText && !/^\d+$/.test(String(text))) throw badAddress();
  const spelled = /^:?\d+$/.test(`${text}`) ? `localhost:${`${text}`.replace(':', '')}` : `${text}`;
  if (/^(unix:\/\/)?\.{0,2}\/[^/]/.test(spelled)) return { path: spelled.replace(/^unix:\/\//, '') };
  if (/^[\da-f]*(:[\da-f]*){2,}$/i.test(spelled)) return { host: spelled, port: DEFAULT_PORT };
  const url = spelled.includes('://') ? spelled : `redis://${spelled}`;
  if (!/^(redis|valkey|http)s?:/i.test(url) || !URL.canParse(url)) throw badAddress();
  const { hostname, port } = new URL(url);
  return { host: hostname || 'localhost', port: port === '' ? DEFAULT_PORT : Number(port) };
}
