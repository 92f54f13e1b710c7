import type { Address } from './address';
import { ensureCluster } from './cluster';
import { ensureSentinels } from './sentinel';

/** A cluster client is about to dial these addresses. */
export function expectCluster(addresses: Address[]): void {
  if (addresses.length > 0) ensureCluster(addresses);
}

/** A client is about to ask sentinels at these addresses for a master; gives that master's address. */
export function expectSentinels(addresses: Address[], name: string): Address {
  return ensureSentinels(addresses, name).layout.masters[0].address;
}
