import { expect, test } from 'vitest';
import { DENO, outputOf, WORKS } from './support';

const RUN = ['run', '--allow-all', '--no-lock', '--cached-only'];

test.each(['swapped.mjs', 'registered.mjs'])('Deno runs %s', async (file) => {
  expect(await outputOf(DENO, [...RUN, file])).toBe(WORKS);
});

test.each(['plain.mjs', 'plain.cjs'])('--preload redirects %s', async (file) => {
  expect(await outputOf(DENO, [...RUN, '--preload', './preload.mjs', file])).toBe(WORKS);
});
