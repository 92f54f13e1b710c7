// Which server a client talks to. The adapters, which know the clients, say so here.
import { misuse } from '../data/usage';
import { parseAddress, type Address } from './address';

export interface Destination {
  readonly address: Address;
  /** The master's name, if the address is a sentinel's. */
  readonly sentinel?: string;
}

/** Undefined for a client that has a socket of its own. */
type Locate = (client: never) => Destination | undefined;

const locators = new WeakMap<object, Locate>();

/** `owner` is a client, or the prototype of many. */
export const locateClientsOf = (owner: object, locate: Locate): void => void locators.set(owner, locate);

/** `wrapper` talks to the server that `client` does. */
export const locateWrapper = (wrapper: object, client: object): void =>
  locateClientsOf(wrapper, () => findDestination(client));

const recognizers = new Set<Locate>();

/** For clients that are known by their shape. `locate` is shown any object that is no other client. */
export const recognizeClients = (locate: Locate): void => void recognizers.add(locate);

function findDestination(client: object): Destination | undefined {
  for (let owner: object | null = client; owner; owner = Object.getPrototypeOf(owner) as object | null) {
    const locate = locators.get(owner);
    if (locate) return locate(client as never);
  }
  return [...recognizers].map((locate) => locate(client as never)).find(Boolean);
}

/** Reads the first argument of `getServer`. */
export function destinationOf(target: string | number | URL | object): Destination {
  const isAddress = Object(target) !== target || typeof (target as URL).href === 'string';
  if (isAddress) return { address: parseAddress(target as string) };
  const destination = findDestination(target as object);
  if (destination) return destination;
  const isPromise = typeof (target as Partial<Promise<unknown>>).then === 'function';
  const advice = isPromise ? 'It is a promise, so await it' : 'If it is a client, load redis-double/register before it';
  throw misuse(
    "getServer() takes an address such as 'host:port' or a client, and then any options. This is not a client that " +
      `redis-double has replaced. ${advice}`,
  );
}
