import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startRegistry } from './registry';
import { copyPrograms, installed, NODE, outputOf, PACKAGES, scratchFolder, WORKS } from './support';

test("the entries and register work under Yarn's Plug'n'Play", async () => {
  const cwd = copyPrograms(scratchFolder());
  const env = {
    YARN_NPM_REGISTRY_SERVER: await startRegistry(),
    YARN_UNSAFE_HTTP_WHITELIST: '127.0.0.1',
    YARN_NPM_MINIMAL_AGE_GATE: '0',
    YARN_ENABLE_IMMUTABLE_INSTALLS: '0',
    YARN_GLOBAL_FOLDER: join(cwd, 'global'),
  };
  const yarn = (line: string) =>
    outputOf(NODE, [installed('@yarnpkg/cli-dist/bin/yarn.js'), ...line.split(' ')], { cwd, env });

  const dependencies = Object.fromEntries(PACKAGES.map((name) => [name, '*']));
  writeFileSync(join(cwd, 'package.json'), JSON.stringify({ dependencies }));
  await yarn('install');
  expect([existsSync(join(cwd, '.pnp.cjs')), existsSync(join(cwd, 'node_modules'))]).toEqual([true, false]);

  expect(await yarn('node --no-warnings swapped.mjs')).toBe(WORKS);
  expect(await yarn('node --no-warnings --import redis-double/register plain.mjs')).toBe(WORKS);
  expect(await yarn('node --no-warnings --require redis-double/register plain.cjs')).toBe(WORKS);
});
