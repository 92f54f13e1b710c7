// All of redis-double that a bundler takes in. The clients are evaluated from their installed files, so this finds the
// installed package and has Node load it. That also leaves one copy in a process, which no hot reload replaces.
// It names none of Node's modules or globals, since a bundler would warn of those, or put its own in their place.

interface Boot {
  loadEntry(name: string): unknown;
}

const host = Reflect.get(globalThis, 'process') as Partial<NodeJS.Process> | undefined;

/** Those of Vercel and of Cloudflare, whose runtimes may imitate Node's `process`. */
const EDGE_GLOBALS = ['EdgeRuntime', 'WebSocketPair'];

const NOT_A_SERVER =
  'was bundled for a browser or an edge runtime, where it cannot run. Import it only from code that runs in Node, Bun ' +
  "or Deno. In Next.js, give the route `export const runtime = 'nodejs'`, and keep it out of client components.";

const OLD_NODE =
  'needs Node 20.16 or 22.3 to run from a bundle. Upgrade Node, or mark "redis-double" as external in the bundler.';

const notInstalled = (folders: string[]): string =>
  `is in a bundle, and runs from its installed files, which are not in a node_modules at or above ${folders.join(' or ')}. ` +
  'Install redis-double and your Redis client there, or set NODE_PATH to a node_modules folder that has them. For ' +
  "Next.js's standalone output, add 'redis-double' to serverExternalPackages, and remove any alias to it: Next.js " +
  'would then give the real client.';

/** A bundler's `__filename` is missing or made up, but the stack names the files that really run. */
function runningFiles(): string[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Error.stackTraceLimit = Infinity;
  Error.prepareStackTrace = (_, sites) => sites.map((site) => site.getFileName() ?? '');
  try {
    const files = new Error().stack as unknown;
    return Array.isArray(files) ? (files as string[]) : [];
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

export function loadEntry(name: string): unknown {
  const refuse = (why: string): Error => new Error(`redis-double${name === 'index' ? '' : `/${name}`} ${why}`);
  if (!host?.versions?.node || EDGE_GLOBALS.some((name) => name in globalThis)) throw refuse(NOT_A_SERVER);
  if (!host.getBuiltinModule) throw refuse(OLD_NODE);
  const nodeModule = host.getBuiltinModule('node:module');
  const paths = host.getBuiltinModule('node:path');
  const { existsSync: exists } = host.getBuiltinModule('node:fs');
  const { fileURLToPath: toPath } = host.getBuiltinModule('node:url');

  const bundle = runningFiles()
    .map((file) => (file.startsWith('file:') ? toPath(file) : file))
    .find((file) => paths.isAbsolute(file));
  const folders = [...new Set([...(bundle ? [paths.dirname(bundle)] : []), paths.resolve()])];
  for (const folder of folders) {
    const load = nodeModule.createRequire(paths.join(folder, 'package.json'));
    let boot: string;
    try {
      boot = paths.join(load.resolve('redis-double/package.json'), '../dist/boot.js');
    } catch {
      continue;
    }
    if (exists(boot)) return (load(boot) as Boot).loadEntry(name);
  }
  throw refuse(notInstalled(folders));
}
