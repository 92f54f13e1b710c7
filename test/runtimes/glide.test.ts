import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { ROOT } from '../support/run';
import { app, BUN, failureOf, NODE, outputOf } from './support';

const tool = (name: string) => join(ROOT, 'node_modules/.bin', name);
const cwd = join(app, 'glide');

test.each([
  ['node:test', NODE, ['--import', 'redis-double/register', '--test-reporter=tap', 'imports.test.mjs'], /# pass 2/],
  ['Jest', NODE, [tool('jest'), '--no-cache', '--no-watchman'], /Tests: +2 passed/],
  ['Vitest', NODE, [tool('vitest'), 'run'], /Tests +2 passed/],
  [
    'bun test',
    BUN,
    ['test', '--preload', 'redis-double/register', './globals.test.js', './imports.test.mjs'],
    / 4 pass/,
  ],
])('GLIDE reaches only a server that listens, under %s', async (_, command, args, passed) => {
  expect(await outputOf(command, args, { cwd })).toMatch(passed);
});

test('GLIDE is refused if it was loaded before register', async () => {
  const args = ['-r', '@valkey/valkey-glide', '-r', 'redis-double/register', 'connect.cjs'];
  expect(await failureOf(NODE, args, { cwd })).toContain('stopped Valkey GLIDE, which is native code');
});

test('GLIDE is refused if it is bundled', async () => {
  const outfile = join(app, 'out/glide.cjs');
  const external = ['@valkey/valkey-glide-*', '*.node'];
  buildSync({ entryPoints: [join(cwd, 'connect.cjs')], bundle: true, platform: 'node', external, outfile });
  expect(await failureOf(NODE, ['-r', 'redis-double/register', outfile])).toContain(
    '"@valkey/valkey-glide" as external',
  );
});
