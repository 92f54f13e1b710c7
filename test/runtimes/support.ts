import { once } from 'node:events';
import { cpSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, expect, inject } from 'vitest';
import { run } from '../support/run';

export const app = inject('app');
export const installed = (path: string) => join(app, 'node_modules', path);

/** npm installs the one package of the scope that suits this machine. */
const binaryOf = (scope: string, file: string) => installed(join(scope, readdirSync(installed(scope))[0], file));

export const NODE = process.execPath;
export const BUN = binaryOf('@oven', 'bin/bun');
export const DENO = binaryOf('@deno', 'deno');

// Every client is pointed at this canary, and none may so much as connect to it.
let connections = 0;
const canary = createServer((socket) => {
  connections++;
  socket.destroy();
});
await once(canary.listen(0, '127.0.0.1'), 'listening');
afterEach(() => {
  const seen = connections;
  connections = 0;
  expect(seen, 'connections to the canary').toBe(0);
});
afterAll(() => void canary.close());

const url = `redis://127.0.0.1:${(canary.address() as AddressInfo).port}`;

export const ENV = {
  NODE,
  REDIS_URL: url,
  VALKEY_URL: url,
  DO_NOT_TRACK: '1',
  BUN_RUNTIME_TRANSPILER_CACHE_PATH: '0',
  DENO_DIR: join(app, '.deno'),
  DENO_NO_UPDATE_CHECK: '1',
  NEXT_TELEMETRY_DISABLED: '1',
  YARN_ENABLE_TELEMETRY: '0',
  UPSTASH_DISABLE_TELEMETRY: '1',
};

interface Options {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
}

const start = (command: string, args: string[], { cwd = app, env }: Options = {}) =>
  run(command, args, { cwd, env: { ...ENV, ...env }, timeout: 200_000 });

/** All that a program prints, which must succeed. */
export async function outputOf(...args: Parameters<typeof start>): Promise<string> {
  const { code, output } = await start(...args);
  expect(code, output).toBe(0);
  return output;
}

/** All that a program prints, which must fail. */
export async function failureOf(...args: Parameters<typeof start>): Promise<string> {
  const { code, output } = await start(...args);
  expect(code, output).toBe(1);
  return output;
}

export const WORKS = 'it works\n';

export async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

const scratch = mkdtempSync(join(tmpdir(), 'redis-double-elsewhere-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** A new folder with no node_modules at or above it. */
export const scratchFolder = (): string => mkdtempSync(join(scratch, 'app-'));

/** A new folder with a `key.pem` and a `cert.pem` for 127.0.0.1. */
export async function certificateFolder(): Promise<string> {
  const cwd = scratchFolder();
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=canary -keyout key.pem -out cert.pem
    -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE`;
  await outputOf('openssl', request.split(/\s+/), { cwd });
  return cwd;
}

/** What the application's programs import. */
export const PACKAGES = ['redis-double', 'ioredis', 'redis', '@upstash/redis'];

export function copyPrograms(folder: string): string {
  for (const file of readdirSync(app)) if (/\.[cm]js$/.test(file)) cpSync(join(app, file), join(folder, file));
  return folder;
}
