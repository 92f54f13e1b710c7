import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { app, ENV, freePort, installed, NODE, outputOf, scratchFolder } from './support';

const NEXT = installed('next/dist/bin/next');
const PATIENCE = { timeout: 120_000, interval: 100 };
const NO_UPDATE_CHECK = 'module.exports.experimental = { agentUpgrade: false };';
const COMPLAINT = /warn|⚠|error|critical/i;

/** A copy of the application, with the files of another folder in place of its own. */
function project(name: string, variant = 'next'): string {
  const folder = join(app, 'out', name);
  rmSync(folder, { recursive: true, force: true });
  for (const source of ['next', variant]) cpSync(join(app, source), folder, { recursive: true });
  appendFileSync(join(folder, 'next.config.js'), NO_UPDATE_CHECK);
  return folder;
}

function write(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

const stops: (() => Promise<unknown>)[] = [];
afterAll(() => Promise.all(stops.map((stop) => stop())));

async function serve(args: string[], cwd: string, env: NodeJS.ProcessEnv = {}) {
  const PORT = String(await freePort());
  const variables = { PATH: process.env.PATH, NO_COLOR: '1', HOSTNAME: '127.0.0.1', PORT, ...ENV, ...env };
  // `next dev` has no switch for its update check, which gives up on a registry that is no URL.
  const child = spawn(NODE, args, { cwd, env: { ...variables, npm_config_registry: 'http' }, detached: true });
  const closed = once(child, 'close');
  stops.push(async () => {
    if (child.exitCode === null) process.kill(-child.pid!, 'SIGKILL');
    await closed;
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  await vi.waitFor(() => expect(output).toContain('Ready'), PATIENCE);
  const request = (path: string) => fetch(`http://127.0.0.1:${PORT}${path}`);
  async function get(path: string): Promise<any> {
    const response = await request(path);
    expect(response.status, output).toBe(200);
    return response.json();
  }
  return { request, get, output: () => output };
}

type Server = Awaited<ReturnType<typeof serve>>;

async function expectSharedData({ get }: Server): Promise<void> {
  expect(await get('/swapped')).toMatchObject({ visits: '2', upstash: 1 });
  expect(await get('/plain')).toMatchObject({ visits: '4', upstash: 2 });
  expect(await get('/api/visits')).toEqual({ visits: '4' });
}

async function expectHotReload({ get }: Server, folder: string, route: string): Promise<void> {
  let before = await get(`/${route}`);
  const file = join(folder, 'app', route, 'route.js');
  write(file, readFileSync(file, 'utf8').replace("'first'", "'second'"));
  const after = await vi.waitFor(async () => {
    const reply = await get(`/${route}`);
    if (reply.edition === 'first') before = reply;
    expect(reply.edition).toBe('second');
    return reply;
  }, PATIENCE);
  expect([Number(after.visits), after.upstash]).toEqual([Number(before.visits) + 2, before.upstash + 1]);
}

const ON_LOOPBACK = ['--hostname', '127.0.0.1'];
const MOCK = { MOCK_REDIS: '1' };

async function build(cwd: string, bundler: string, env: NodeJS.ProcessEnv = {}): Promise<void> {
  // On a CI server, Next.js warns if this folder is missing. Every machine is called one, so that all behave alike.
  mkdirSync(join(cwd, '.next/cache'), { recursive: true });
  const options = { cwd, env: { ...env, CI: 'true', NODE_ENV: 'production' } };
  expect(await outputOf(NODE, [NEXT, 'build', bundler], options)).not.toMatch(COMPLAINT);
}

describe.concurrent.each(['--webpack', '--turbopack'])('register, with %s', (bundler) => {
  test('next build and next start share the data among the routes', async () => {
    const folder = project(`build${bundler}`);
    await build(folder, bundler, MOCK);
    await expectSharedData(await serve([NEXT, 'start', ...ON_LOOPBACK], folder, MOCK));
  });

  test('next dev shares its data among the routes, and keeps it through a hot reload', async () => {
    const folder = project(`dev${bundler}`);
    const server = await serve([NEXT, 'dev', bundler, ...ON_LOOPBACK], folder, MOCK);
    await expectSharedData(server);
    await expectHotReload(server, folder, 'plain');
    expect(server.output()).not.toMatch(COMPLAINT);
  });
});

test.concurrent('the entries need no setting, and say that they cannot run at the edge', async () => {
  const folder = project('entries');
  write(join(folder, 'next.config.js'), NO_UPDATE_CHECK);
  write(
    join(folder, 'app/edge/route.js'),
    `import Redis from 'redis-double/ioredis';
    export const runtime = 'edge';
    export const GET = async () => Response.json(await new Redis(process.env.REDIS_URL).ping());`,
  );
  const server = await serve([NEXT, 'dev', ...ON_LOOPBACK], folder);
  await expectHotReload(server, folder, 'swapped');
  expect(server.output()).not.toMatch(COMPLAINT);
  expect((await server.request('/edge')).status).toBe(500);
  await vi.waitFor(() => expect(server.output()).toContain('was bundled for a browser or an edge runtime'), PATIENCE);
});

test.concurrent('beside an alias, which the Pages Router ignores, register reaches both routers', async () => {
  await expectSharedData(await serve([NEXT, 'dev', ...ON_LOOPBACK], project('alias', 'next-alias')));
});

test.concurrent('the standalone output runs away from the project', async () => {
  const folder = project('standalone', 'next-standalone');
  await build(folder, '--turbopack');
  const elsewhere = scratchFolder();
  cpSync(join(folder, '.next/standalone'), elsewhere, { recursive: true, verbatimSymlinks: true });
  await expectSharedData(await serve(['out/standalone/server.js'], elsewhere, MOCK));
});
