import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { app, ENV, freePort, installed, NODE, outputOf, scratchFolder } from './support';

const NEXT = installed('next/dist/bin/next');
const PATIENCE = { timeout: 120_000, interval: 100 };
const COMPLAINT = /warn|⚠|error|critical/i;

/** A copy of the application, less the files that are null, and with the others changed. */
function project(name: string, files: Record<string, string | null> = {}): string {
  const folder = join(app, name);
  rmSync(folder, { recursive: true, force: true });
  cpSync(join(app, 'next'), folder, { recursive: true });
  for (const [file, text] of Object.entries(files)) {
    if (text === null) rmSync(join(folder, file), { recursive: true });
    else write(join(folder, file), text);
  }
  // This one would look for security updates.
  appendFileSync(join(folder, 'next.config.js'), 'module.exports.experimental = { agentUpgrade: false };');
  return folder;
}

function write(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

async function serve(args: string[], cwd: string, env: NodeJS.ProcessEnv = {}) {
  const PORT = String(await freePort());
  const variables = { PATH: process.env.PATH, NO_COLOR: '1', HOSTNAME: '127.0.0.1', PORT, ...ENV, ...env };
  // `next dev` has no switch for its update check, which gives up on a registry that is no URL.
  const child = spawn(NODE, args, { cwd, env: { ...variables, npm_config_registry: 'http' }, detached: true });
  const closed = once(child, 'close');
  onTestFinished(async () => {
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
const ONLY_ENTRIES = { 'app/plain': null, pages: null, 'next.config.js': null };

describe.each(['--turbopack', '--webpack'])('the recipe, with %s', (bundler) => {
  test('next dev shares its data among the routes, and keeps it through a hot reload', async () => {
    const folder = project(`dev${bundler}`);
    const server = await serve([NEXT, 'dev', bundler, ...ON_LOOPBACK], folder, MOCK);
    await expectSharedData(server);
    await expectHotReload(server, folder, 'plain');
    expect(await server.get('/swapped')).not.toMatchObject({ visits: '2' });
    expect(server.output()).not.toMatch(COMPLAINT);
  });

  test('next build and next start share the data among the routes', async () => {
    const folder = project(`build${bundler}`);
    const env = { ...MOCK, NODE_ENV: 'production' };
    expect(await outputOf(NODE, [NEXT, 'build', bundler], { cwd: folder, env })).not.toMatch(COMPLAINT);
    await expectSharedData(await serve([NEXT, 'start', ...ON_LOOPBACK], folder, MOCK));
  });
});

test('the entries need no setting, and say that they cannot run at the edge', async () => {
  const edge = `import Redis from 'redis-double/ioredis';
    export const runtime = 'edge';
    export const GET = async () => Response.json(await new Redis(process.env.REDIS_URL).ping());`;
  const folder = project('entries', { ...ONLY_ENTRIES, 'app/edge/route.js': edge });
  const server = await serve([NEXT, 'dev', ...ON_LOOPBACK], folder);
  await expectHotReload(server, folder, 'swapped');
  expect(server.output()).not.toMatch(COMPLAINT);
  expect((await server.request('/edge')).status).toBe(500);
  await vi.waitFor(() => expect(server.output()).toContain('was bundled for a browser or an edge runtime'));
});

test('the standalone output runs away from the project', async () => {
  const config = `module.exports = { output: 'standalone', serverExternalPackages: ['redis-double'] };`;
  const folder = project('standalone', { ...ONLY_ENTRIES, 'next.config.js': config });
  const env = { NODE_ENV: 'production' };
  expect(await outputOf(NODE, [NEXT, 'build'], { cwd: folder, env })).not.toMatch(COMPLAINT);
  const elsewhere = scratchFolder();
  cpSync(join(folder, '.next/standalone'), elsewhere, { recursive: true, verbatimSymlinks: true });
  const { get } = await serve(['standalone/server.js'], elsewhere);
  expect(await get('/swapped')).toMatchObject({ visits: '2', upstash: 1 });
});
