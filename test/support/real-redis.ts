import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ModuleSet } from '../../src/kernel/module-set';
import { checkVersion, chooseProfile } from '../../src/profiles/choose';
import { VERSIONS } from '../../src/profiles/versions';

export interface RealRedis {
  port: number;
  stop(): Promise<void>;
}

export const BUS_PORT_OFFSET = 10_000;

const START_ATTEMPTS = 3;
const MISSING = 'No real server found: put Redis 8.0 on PATH, or name a known version in REDIS_SERVER.';

const binary = process.env.REDIS_SERVER || 'redis-server';

/** One of the programs that come with redis-server. */
export const redisTool = (name: string): string => binary.replace(/redis-server$/, name);

const banner = spawnSync(binary, ['--version'], { encoding: 'utf8' }).stdout ?? '';
// Valkey 7.2 does not name itself.
const [, product = 'valkey', minor, patch] = /^(?:(\w+) )?server v=(\d+\.\d+)(\.\d+)/i.exec(banner) ?? [];
const found = `${product.toLowerCase()}-${minor}`;

/** Whether a real server of a known version can be started. One that is merely on PATH counts only if it is Redis 8.0. */
export const hasRealServer =
  !process.env.RECORDED && (process.env.REDIS_SERVER ? Object.hasOwn(VERSIONS, found) : found === 'redis-8.0');

/** Whether that server is Redis 8.0. */
export const hasRealRedis = hasRealServer && found === 'redis-8.0';

/** What the mock emulates where it is compared: the real server, or else the version that RECORDED names. */
export const emulate = hasRealServer ? found + patch : (process.env.RECORDED ?? 'redis-8.0');

export const profile = chooseProfile(checkVersion(emulate, 'RECORDED'));

/** Whether that version has what came in another: '7.0', 'valkey-8.1' or '7.4 valkey-9.0'. */
export const has = (since?: string): boolean => !since || ModuleSet.of(profile).has(since);

/** Whether that version is among some, such as 'valkey-8.1 valkey-9'. */
export const isOneOf = (versions?: string): boolean =>
  versions?.split(' ').some((name) => profile.name.startsWith(name)) ?? false;

// With REDIS_SERVER or REQUIRE_REDIS set, its absence is an error.
if (!hasRealServer && !process.env.RECORDED && (process.env.REDIS_SERVER || process.env.REQUIRE_REDIS))
  throw new Error(MISSING);

/** One for each running server, so that none outlives this process. */
const killers = new Set<() => void>();
process.once('exit', () => killers.forEach((kill) => kill()));

/** A loopback port that nothing listens on at this moment. */
export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

async function launch(extraArgs: string[]): Promise<RealRedis> {
  let port = await freePort();
  // Before Redis 7.0, a node's bus has no port of its own choosing.
  while (!has('7.0') && port + BUS_PORT_OFFSET > 65535) port = await freePort();
  const dir = mkdtempSync(join(tmpdir(), 'real-redis-'));
  const args = ['--port', `${port}`, '--bind', '127.0.0.1', '--save', ''];
  if (has('7.0')) args.push('--enable-debug-command', 'local');
  // A sentinel must have a configuration file, where it keeps what it learns.
  if (extraArgs.includes('--sentinel')) {
    args.unshift(join(dir, 'sentinel.conf'));
    writeFileSync(args[0], '');
  }
  const child = spawn(binary, [...args, '--dir', dir, ...extraArgs], { cwd: dir });
  const kill = () => child.kill('SIGKILL');
  killers.add(kill);
  const closed = once(child, 'close').finally(() => {
    killers.delete(kill);
    rmSync(dir, { recursive: true, force: true });
  });

  await new Promise<void>((resolve, reject) => {
    let log = '';
    const read = (chunk: Buffer) => {
      log += chunk;
      if (!/Ready to accept connections|Sentinel ID is/.test(log)) return;
      child.stdout.off('data', read);
      resolve();
    };
    child.stdout.on('data', read);
    child.stderr.on('data', read);
    closed.then(() => reject(new Error(`redis-server did not start:\n${log}`)), reject);
  });

  return {
    port,
    async stop() {
      kill();
      await closed;
    },
  };
}

/** Starts a real server of the caller's own, on a free loopback port and in a temporary folder. */
export async function startRealRedis(extraArgs: string[] = []): Promise<RealRedis> {
  if (!hasRealServer) throw new Error(MISSING);
  for (let attempt = 1; ; attempt++) {
    try {
      return await launch(extraArgs);
    } catch (error) {
      // Another process can take the port between the probe and the start.
      if (attempt === START_ATTEMPTS || !String(error).includes('Address already in use')) throw error;
    }
  }
}
