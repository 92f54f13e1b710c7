import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startRegistry } from './registry';
import { certificateFolder, copyPrograms, DENO, outputOf, PACKAGES, scratchFolder, WORKS } from './support';

const RUN = ['run', '--allow-all', '--no-lock', '--cached-only'];

test.each(['swapped.mjs', 'registered.mjs', 'own-sockets.mjs'])('Deno runs %s', async (file) => {
  expect(await outputOf(DENO, [...RUN, file])).toBe(WORKS);
});

test('a Redis command is stopped on a TLS socket too, however that is opened', async () => {
  expect(await outputOf(DENO, [...RUN, 'own-sockets.mjs', await certificateFolder()])).toBe(WORKS);
});

test.each(['plain.mjs', 'plain.cjs'])('--preload redirects %s', async (file) => {
  expect(await outputOf(DENO, [...RUN, '--preload', './preload.mjs', file])).toBe(WORKS);
});

test('the packages may be in Deno’s own cache, with no node_modules', async () => {
  const cwd = copyPrograms(scratchFolder());
  const imports = Object.fromEntries(PACKAGES.map((name) => [name, `npm:${name}`]));
  writeFileSync(join(cwd, 'deno.json'), JSON.stringify({ imports }));
  const env = { DENO_DIR: join(cwd, 'cache'), NPM_CONFIG_REGISTRY: await startRegistry() };
  for (const file of ['registered.mjs', 'swapped.mjs']) {
    expect(await outputOf(DENO, ['run', '--quiet', '--allow-all', file], { cwd, env })).toBe(WORKS);
  }
});
