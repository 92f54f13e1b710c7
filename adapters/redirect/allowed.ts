import { addressKey, isListening, passesThrough, servedPortAt, type Address } from '../../src/core';

/** Whether a client may really dial this address: it is passed through, or one of our servers listens there. */
export function isAllowed(address: Address): boolean {
  if ('path' in address) return passesThrough(address);
  if (passesThrough(address) || servedPortAt(address)) return true;
  return isListening(address.port) && addressKey(address) === addressKey({ ...address, host: 'localhost' });
}
