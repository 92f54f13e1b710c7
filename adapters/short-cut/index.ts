// Lets a client and the core pass values to each other, where RESP would cost more than the command. Errors, pushes and
// all else that is unusual still travel as RESP, in order.
import type { ClientPackage } from '../packages';

export { ioredisShortCut } from './ioredis';
export { nodeRedisShortCut } from './node-redis';

/** The newest minor version of each major one whose internals were checked. Others speak RESP throughout. */
const KNOWN: Readonly<Record<string, number>> = {
  'ioredis 5': 11,
  'ioredis 6': 2,
  'iovalkey 0': 4,
  '@redis/client 5': 12,
  '@redis/client 6': 4,
};

export function hasShortCut({ name, version }: ClientPackage): boolean {
  const [major, minor] = version.split('.');
  return Number(minor) <= KNOWN[`${name} ${major}`];
}
