// Which process holds the servers that this one uses: itself, its parent, or the owner of its data file.
import type { Connection, Peer } from '../kernel/connection';
import type { Address } from '../network/address';
import { isListening } from '../network/registry';
import { linking } from './heavy';
import type { Guest } from './link/guest';
import { ownName, servedPortAt, type ServedPort } from './ports';

/** What a client's socket needs of a connection, in whichever process its server is. */
export type ClientConnection = Pick<Connection, 'submit' | 'receive' | 'close' | 'waiting'>;

/** The client's end of a connection to another process, whose replies come spelled in RESP. */
export interface DistantPeer extends Pick<Peer, 'close' | 'idle'> {
  /** Undefined means ECONNREFUSED. */
  connected(connection: ClientConnection | undefined): void;
  /** The server hangs, so `connected` may be long in coming. */
  stalled(): void;
  receive(chunk: Buffer): void;
}

/**
 * Gives the path of the link to the process that holds the servers, or undefined if this one does. `lost` is that of a
 * link that has just gone.
 */
export type Locator = (lost?: string) => string | undefined;

let locate: Locator | undefined;
let guest: Guest | undefined;
/** Run when the servers that this process used have gone, and others have taken their place. */
export const moveListeners = new Set<() => void>();
let lostPath: string | undefined;

/** The locator is asked when a server is first needed, and again whenever the process that it named has gone. */
export function findServersWith(locator: Locator): void {
  locate = locator;
}

/** Undefined if the servers are in this process. */
export function elsewhere(): Guest | undefined {
  if (guest || !locate) return guest;
  const path = locate(lostPath);
  if (path === undefined) locate = undefined;
  else {
    guest = new (linking().Guest)(path, () => {
      guest = undefined;
      lostPath = path;
    });
  }
  const hasMoved = lostPath !== undefined && lostPath !== path;
  lostPath = undefined;
  if (hasMoved) for (const listener of moveListeners) listener();
  return guest;
}

/** The port at an address, if an ancestor serves it whose servers this process does not share. */
export function ancestorPortAt(address: Address): ServedPort | undefined {
  const served = servedPortAt(address);
  if (!served || served.name === ownName() || isListening(served.port)) return undefined;
  return elsewhere()?.path.includes(served.name) ? undefined : served;
}

/** Connects a client if its server is in another process, and returns whether it is. */
export function dialElsewhere(address: Address, makePeer: () => DistantPeer): boolean {
  const served = ancestorPortAt(address);
  if (served) linking().dialPort(served, makePeer());
  else elsewhere()?.dial(address, makePeer());
  return served !== undefined || guest !== undefined;
}

/** Each closes a link that would otherwise last as long as the process. */
export const linkClosers = new Set<() => void>();

/** The name of the link's own threads, which are no children of the application. */
export const HELPER_THREAD = 'redis-double link';
