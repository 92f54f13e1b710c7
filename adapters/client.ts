import { isOff } from '../src/core';
import { inJest, isAutomocked } from './detection';
import { ioredisHooks } from './hooks/ioredis';
import { lazy } from './hooks/lazy';
import { nodeRedisHooks } from './hooks/node-redis';
import { speedUp } from './hooks/speed-ups';
import { upstashHooks } from './hooks/upstash';
import type { Hooks } from './hooks/wrap';
import { path, runnerRequire, withRealDisk } from './loader/host';
import { createEnvironment, type Environment, ModuleLoader } from './loader/modules';
import { showToRequireHooks } from './loader/require-hooks';
import { resolve } from './loader/resolve';
import { assertSupported, clientAt, isChecked, type ClientPackage } from './packages';
import { isRegistered } from './redirect/entry';
import { fetchGlobals } from './runtime/fetch';
import { jestGlobals } from './runtime/jest-file';
import { networkModules } from './runtime/network';
import { timerGlobals, timerModules } from './runtime/timers';
import { ioredisShortCut, nodeRedisShortCut } from './short-cut';

// The application may hold these too, and must see the same classes and state as the client.
const SHARED = ['redis-errors', '@opentelemetry/api'];

const shared = new Map<string, unknown>();

/** Asks the runner once for each, as Jest would refuse a file that is loaded later, between two tests. */
function loadShared(id: string, from: string): unknown {
  const file = resolve(id, from);
  if (!shared.has(file)) {
    const exports = runnerRequire(from)(id) as object;
    shared.set(file, isAutomocked(exports) ? loader.load(file) : exports);
  }
  return shared.get(file);
}

const sharedModules = Object.fromEntries(SHARED.map((id) => [id, (from: string) => loadShared(id, from)]));

/** The private copy of the `debug` package could be turned on only by its variable. */
const silentDebug = { default: () => Object.assign(() => {}, { enabled: false }) };

/** Upstash's client needs it only to hash a script, and it takes milliseconds to load. */
const loadUncrypto = (from: string): object =>
  lazy.module(() => withRealDisk(() => loader.load(resolve('uncrypto', from))) as object);

const environments = new Map<string | undefined, Environment>();

function createClientEnvironment(client: ClientPackage | undefined): Environment {
  if (client) assertSupported(client);
  return createEnvironment(
    { ...timerGlobals(client), ...(client?.family === 'upstash' && fetchGlobals()), $$lazy: lazy },
    {
      ...networkModules(client?.family === 'node-redis' && isChecked(client)),
      ...timerModules,
      ...sharedModules,
      uncrypto: loadUncrypto,
      ...(process.env.DEBUG ? {} : { debug: () => silentDebug }),
    },
    speedUp,
  );
}

function environmentOf(file: string): Environment {
  const client = clientAt(file);
  let environment = environments.get(client?.root);
  if (!environment) environments.set(client?.root, (environment = createClientEnvironment(client)));
  return environment;
}

const HOOKS: Record<ClientPackage['family'], [plain: Hooks, withShortCut: Hooks]> = {
  ioredis: [ioredisHooks, { ...ioredisHooks, ...ioredisShortCut }],
  'node-redis': [nodeRedisHooks, { ...nodeRedisHooks, ...nodeRedisShortCut }],
  upstash: [upstashHooks, upstashHooks],
};

function runHooks(file: string, exports: unknown): unknown {
  const client = clientAt(file);
  if (!client) return exports;
  const hooks = HOOKS[client.family][Number(isChecked(client))];
  const hook = hooks[file.slice(client.root.length + 1).replaceAll(path.sep, '/')];
  hook?.(exports as never, (other) => loader.load(path.join(client.root, other)));
  return showToRequireHooks(file, exports, isRegistered());
}

const loader: ModuleLoader = new ModuleLoader(environmentOf, runHooks);

/** Loads a private copy of a client's file, whose sockets all lead to the in-memory servers. */
export function loadClientFile(file: string): unknown {
  return loader.load(file);
}

/** Files to look for the application's packages from, nearest first. Under Jest, the main module is the test file. */
function applicationFiles(): string[] {
  const main = runnerRequire(__filename).main?.filename;
  const files = [path.join(process.cwd(), 'package.json'), __filename];
  return main && !main.includes('node_modules') ? [main, ...files] : files;
}

function findClient(name: string, entry: string, subpath: string): string {
  for (const from of applicationFiles()) {
    try {
      return resolve(name + subpath, from);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'MODULE_NOT_FOUND') throw error;
    }
  }
  throw new Error(
    `redis-double/${entry} runs your own "${name}" package, which is not installed. Install it: npm install ${name}`,
  );
}

/** All that the installed package of this name exports, connected to the in-memory servers. */
export function loadClient(name: string, entry = name, subpath = ''): unknown {
  const file = findClient(name, entry, subpath);
  if (!isOff()) return loadClientFile(file);
  // A mock of the package may be what has asked for it.
  return inJest ? jestGlobals().jest.requireActual(file) : runnerRequire(__filename)(file);
}
