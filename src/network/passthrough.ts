// The addresses at which clients reach a real server, because `passthrough` was called.
import { addressKey, DEFAULT_PORT, type Address } from './address';

/** The key of each address that is really dialled, once for each time that this was asked for. */
export const passedThrough: string[] = [];

export const passesThrough = (address: Address): boolean =>
  passedThrough.length > 0 && passedThrough.includes(addressKey(address));

/** An Upstash URL with no port stands for port 6379, and is dialled at 443. Either may have been passed through. */
export const passesThroughOverHttp = (address: Address): boolean =>
  passesThrough(address) ||
  ('port' in address && address.port === DEFAULT_PORT && passesThrough({ ...address, port: 443 }));
