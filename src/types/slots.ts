import { slotOf } from '../data/slot';
import type { Server } from '../kernel/server';
import type { Bytes } from '../protocol/reply';

const nodes = new WeakSet<Server>();

/** From now on the server is a cluster's node. */
export const divideIntoSlots = (server: Server): void => void nodes.add(server);

/**
 * Some commands of modules declare only their first key, so a cluster lets them name others from any slot. Redis then
 * looks for those in the slot of the first, and does not find them even if the same node has them.
 */
export const isInReach = (server: Server, first: Bytes, other: Bytes): boolean =>
  !nodes.has(server) || slotOf(first) === slotOf(other);
