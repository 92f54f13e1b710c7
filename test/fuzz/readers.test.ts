import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { runNode, scratchFolder } from '../support/stand-alone';

const HEAP_MEGABYTES = 96;
/** Buffers lie outside the heap, so the whole process is measured too. */
const RESIDENT_MEGABYTES = 300;

test.each(['requests', 'payloads', 'files'])('mangled %s are read or refused, in bounded memory', async (target) => {
  const folder = scratchFolder();
  const outfile = join(folder, 'fuzz.cjs');
  buildSync({ entryPoints: [join(__dirname, 'fuzz.ts')], bundle: true, platform: 'node', outfile });
  const { ended, output } = runNode('.', [`--max-old-space-size=${HEAP_MEGABYTES}`, outfile, target]);
  expect([await ended, output.stderr]).toEqual([0, '']);
  const { accepted, refused, megabytes } = JSON.parse(output.stdout);
  expect(accepted).toBeGreaterThan(30);
  expect(refused).toBeGreaterThan(30);
  expect(megabytes).toBeLessThan(RESIDENT_MEGABYTES);
});
