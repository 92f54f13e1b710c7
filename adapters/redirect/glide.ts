// Valkey GLIDE. Its classes are the installed ones, with a check of the addresses before each way of connecting.
import { DEFAULT_PORT, type Address } from '../../src/core';
import { addressOfUrl, assertMayDial } from './native';

const NAME = 'Valkey GLIDE';
const GLIDE_FILE = /[\\/]@valkey[\\/]valkey-glide[^\\/]*[\\/]/;

type Connect = (options: unknown, ...rest: unknown[]) => unknown;
type Exports = Record<string, Record<string, Connect | undefined> | undefined>;

/** Each class, and its static function that connects. */
const CONNECTORS = { GlideClient: 'createClient', GlideClusterClient: 'createClient', GlideMonitorClient: 'create' };

export const isGlideFile = (file: string): boolean => GLIDE_FILE.test(file);

function addressesIn(options: unknown): Address[] {
  const { addresses } = (options ?? {}) as { addresses?: { host: string; port?: number }[] };
  return Array.from(addresses ?? [], ({ host, port }) => ({ host: String(host), port: port ?? DEFAULT_PORT }));
}

/** How many clients have passed the check and are still connecting. */
let connecting = 0;

const guarded = (connect: Connect): Connect =>
  async function (this: unknown, options, ...rest) {
    assertMayDial(NAME, addressesIn(options));
    connecting++;
    try {
      return await connect.call(this, options, ...rest);
    } finally {
      connecting--;
    }
  };

/** Several files export each class. */
const seen = new WeakSet<object>();
const isNew = <T extends object>(Class: T | undefined): Class is T => !!Class && !seen.has(Class) && !!seen.add(Class);

/** Takes what a file of GLIDE's exports. */
export function guardGlide(given: unknown): void {
  const exports = Object(given) as Exports;
  for (const [name, method] of Object.entries(CONNECTORS)) {
    const Class = exports[name];
    if (isNew(Class) && Class[method]) Class[method] = guarded(Class[method]);
  }
  // This one is the addon's own class, which cannot be changed.
  const Native = exports.AsyncClient;
  if (!Native || seen.has(Native)) return;
  function AsyncClient(): void {}
  AsyncClient.prototype = Native.prototype;
  AsyncClient.CreateConnection = (url: unknown): unknown => {
    assertMayDial(NAME, [addressOfUrl(url)]);
    return Native.CreateConnection?.(url);
  };
  seen.add(AsyncClient);
  Reflect.set(exports, 'AsyncClient', AsyncClient);
}

/** GLIDE talks to its native half over a socket at such a path. This catches a copy that is part of a bundle. */
export function assertNotUncheckedGlide(path: string): void {
  if (connecting > 0 || !/glide-socket[^\\/]*$/.test(path)) return;
  throw new Error(
    `redis-double/register stopped ${NAME}, and cannot see which addresses it would dial. Load register before it, ` +
      'and mark "@valkey/valkey-glide" as external in your bundler.',
  );
}
