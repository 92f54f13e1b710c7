import type { Bytes } from '../protocol/reply';

// Not imported, since it takes milliseconds to load and most tests never need it.
const crypto = (): typeof import('node:crypto') => require('node:crypto') as typeof import('node:crypto');

const digest = (algorithm: string, bytes: Bytes): string =>
  crypto().createHash(algorithm).update(bytes, 'latin1').digest('hex');

export const sha1 = (bytes: Bytes): string => digest('sha1', bytes);
export const sha256 = (bytes: Bytes): string => digest('sha256', bytes);

/** So many hexadecimal digits that nobody can guess. */
export const secretHex = (length: number): string =>
  crypto()
    .randomBytes(Math.ceil(length / 2))
    .toString('hex')
    .slice(0, length);
