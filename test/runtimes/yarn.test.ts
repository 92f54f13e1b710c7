import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { app, installed, NODE, outputOf, WORKS } from './support';

const project = mkdtempSync(join(tmpdir(), 'redis-double-yarn-'));
const env = {
  YARN_ENABLE_NETWORK: '0',
  YARN_ENABLE_IMMUTABLE_INSTALLS: '0',
  YARN_GLOBAL_FOLDER: join(project, 'global'),
};
const yarn = (...args: string[]) =>
  outputOf(NODE, [installed('@yarnpkg/cli-dist/bin/yarn.js'), ...args], { cwd: project, env });

/** Yarn takes each package from what npm has installed, so it needs no registry. */
function fromDisk(names: string[], deeply: boolean): Record<string, string> {
  const all = new Set(names);
  for (const name of deeply ? all : []) {
    const { dependencies = {} } = JSON.parse(readFileSync(installed(`${name}/package.json`), 'utf8'));
    for (const other of Object.keys(dependencies)) all.add(other);
  }
  return Object.fromEntries([...all].map((name) => [name, `file:${installed(name)}`]));
}

beforeAll(async () => {
  const names = ['redis-double', 'ioredis', 'redis', '@upstash/redis'];
  const manifest = { private: true, dependencies: fromDisk(names, false), resolutions: fromDisk(names, true) };
  writeFileSync(join(project, 'package.json'), JSON.stringify(manifest));
  writeFileSync(join(project, 'yarn.lock'), '');
  for (const file of readdirSync(app)) if (/\.[cm]js$/.test(file)) cpSync(join(app, file), join(project, file));
  await yarn('install');
  expect([existsSync(join(project, '.pnp.cjs')), existsSync(join(project, 'node_modules'))]).toEqual([true, false]);
}, 200_000);

afterAll(() => rmSync(project, { recursive: true, force: true }));

test.each(['swapped.mjs', '--import redis-double/register plain.mjs', '--require redis-double/register plain.cjs'])(
  "Plug'n'Play runs node %s",
  async (args) => {
    expect(await yarn('node', '--no-warnings', ...args.split(' '))).toBe(WORKS);
  },
);
