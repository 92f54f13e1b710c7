// The public functions as the package exports them: they act on this process's servers, or on those that it shares.
import * as local from './index';
import * as announce from './network/announce';
import { misuse } from './data/usage';
import { serverAt } from './handles';
import { addressKey, DEFAULT_PORT, type Address } from './network/address';
import { destinationOf } from './network/clients';
import { passesThrough } from './network/passthrough';
import { dial, stall } from './network/registry';
import { endpointOf, RedisDouble } from './redis-double';
import { linking, upstash } from './transports/heavy';
import { ancestorPortAt, elsewhere, moveListeners } from './transports/home';
import type { Host } from './transports/link/host';
import type { Service } from './transports/link/session';
import { ownPorts } from './transports/ports';
import type { GuestRequests } from './transports/upstash/linked';

/** Whether the same tests are being run on a real server. */
export const isOff = (): boolean => process.env.REDIS_DOUBLE?.trim().toLowerCase() === 'off';

const { configure, connectServer, createServer, passthrough, resetAll, servers } = local;
const controls = { configure, createServer, resetAll, servers };
const SHARED = { ...controls, ...announce, serverAt };
type SharedName = keyof typeof SHARED;

const runHere = (name: SharedName, args: unknown[]): unknown => Reflect.apply(SHARED[name], undefined, args);

/** A handle goes to another process as its address. */
function toSent(result: unknown): unknown {
  if (Array.isArray(result)) return result.map(toSent);
  return result instanceof RedisDouble ? { handleAt: endpointOf(result).address } : result;
}

const handles = new Map<string, RedisDouble>();

function handleAt(address: Address, known = handles): RedisDouble {
  const key = addressKey(address);
  if (!known.has(key)) known.set(key, new RedisDouble(address));
  return known.get(key) as RedisDouble;
}

function fromSent(result: unknown): unknown {
  if (Array.isArray(result)) return result.map(fromSent);
  const address = (result as { handleAt?: Address } | undefined)?.handleAt;
  return address ? handleAt(address) : result;
}

/** What sets servers up. It is done again for those that take their place, as when a data file changes hands. */
const SETS_UP = new Set<SharedName>(['configure', 'expectCluster', 'expectSentinels', 'serverAt']);
const setUps = new Map<string, () => unknown>();
moveListeners.add(() => [...setUps.values()].forEach((setUp) => setUp()));

function run(name: SharedName, args: unknown[]): unknown {
  const guest = elsewhere();
  if (!guest) return runHere(name, args);
  const result = fromSent(guest.ask(name, args));
  const spell = (_: string, value: unknown): unknown => (typeof value === 'bigint' ? `${value}` : value);
  if (SETS_UP.has(name)) setUps.set(JSON.stringify([name, args], spell), () => run(name, args));
  return result;
}

/** A server of our own at such an address would be one that no client reaches. */
function checkReach(address: Address): void {
  if (passesThrough(address))
    throw misuse(
      `${addressKey(address)} was given to passthrough(), so clients reach a real server there, which has no controls`,
    );
  if (ancestorPortAt(address))
    throw misuse(
      `${addressKey(address)} is served by another process or by a global set-up; control it with connectServer(url)`,
    );
}

function checkIsOn(name: string): void {
  if (isOff()) throw misuse(`${name}() has no server to control, since REDIS_DOUBLE=off`);
}

const shared =
  (name: SharedName) =>
  (...args: unknown[]): unknown => {
    checkIsOn(name);
    return run(name, args);
  };

export const publicApi = {
  ...(Object.fromEntries(Object.keys(controls).map((name) => [name, shared(name as SharedName)])) as typeof controls),
  // A client cannot go to another process, so its address does.
  getServer(target: string | number | URL | object = DEFAULT_PORT, options = {}) {
    checkIsOn('getServer');
    const destination = destinationOf(target);
    checkReach(destination.address);
    return run('serverAt', [destination, options]) as RedisDouble;
  },
  passthrough,
  async connectServer(url: string | number | URL) {
    checkIsOn('connectServer');
    return connectServer(url);
  },
} satisfies typeof local;

/** What is really there is for the client to find out. */
const isForeign = (address: Address): boolean => passesThrough(address) || ancestorPortAt(address) !== undefined;

export function expectCluster(addresses: Address[]): void {
  if (!addresses.some(isForeign)) run('expectCluster', [addresses]);
}

export const expectSentinels = (addresses: Address[], name: string): Address | undefined =>
  addresses.some(isForeign) ? undefined : (run('expectSentinels', [addresses, name]) as Address);

/** All that a guest may do which shares this process's servers. */
function serviceForGuest(): Service {
  /** The guest's own handles, so that it closes only the ports that it has opened. */
  const own = new Map<string, RedisDouble>();
  let requests: GuestRequests | undefined;
  return {
    dial,
    stall,
    answer(name, args, session) {
      if (Object.hasOwn(SHARED, name)) return toSent(runHere(name as SharedName, args));
      if (name === 'upstash') return (requests ??= new (upstash().GuestRequests)()).answer(args);
      const [address, ...rest] = args as [Address, ...unknown[]];
      const handle = handleAt(address, own);
      if (name === 'close') return handle.close();
      if (name === 'dispose') return void handle[Symbol.dispose]();
      if (name !== 'listen') return session.perform(endpointOf(handle), handle.url, name, rest);
      const earlier = ownPorts();
      return handle
        .listen(rest[0] as object)
        .then((place) => [place, ownPorts().filter((port) => !earlier.includes(port))]);
    },
    end() {
      requests?.end();
      own.forEach((handle) => void handle.close());
    },
  };
}

let host: Host | undefined;

/** Opens the link to this process's servers, if it is not open yet. It serves until `isOver`. */
export const openHost = (isOver = (): boolean => false): Host =>
  (host ??= new (linking().Host)(serviceForGuest, isOver));
