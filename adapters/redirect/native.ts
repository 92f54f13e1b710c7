// A client that dials from native code cannot be put on an in-memory connection, and passes the socket guard. So it
// is held to the addresses that the guard would let through.
import { addressKey, parseAddress, type Address } from '../../src/core';
import { isAllowed } from './allowed';

/** Undefined for a URL that the client might read differently. */
export function addressOfUrl(url: unknown): Address | undefined {
  const plain = String(url)
    .replace(/^(redis|valkey)(\+tls)?\+unix:/, 'unix:')
    .replace(/^redis\+tls:/, 'redis:');
  try {
    return parseAddress(plain);
  } catch {
    return undefined;
  }
}

export function assertMayDial(client: string, addresses: (Address | undefined)[]): void {
  const barred = addresses.filter((address) => !address || !isAllowed(address));
  if (addresses.length > 0 && barred.length === 0) return;
  throw new Error(
    `redis-double/register stopped ${client}, which is native code and would reach a real Redis` +
      `${barred[0] ? ` at ${addressKey(barred[0])}` : ''}. To use the mock, call "await server.listen()" and give the ` +
      "client that server's address. To use a real Redis, call passthrough(address).",
  );
}
