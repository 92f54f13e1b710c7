import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runNode } from '../../compat-suite/harness/program';
import { freePort } from '../support/real-redis';
import { ROOT } from '../support/run';

const installed = (path: string) => join(ROOT, 'node_modules', path);

const SET_UPS: [name: string, args: string[], success: RegExp][] = [
  [
    'node --import',
    ['--import', 'redis-double/register', '--eval', "require('./set-ups/worker.cjs')(21).then(console.log)"],
    /42/,
  ],
  ["Vitest's setupFiles", [installed('vitest/vitest.mjs'), 'run', '--root', 'set-ups'], /1 passed/],
  ["Jest's setupFilesAfterEnv", [installed('jest/bin/jest.js'), '--config', 'set-ups/jest.config.cjs'], /1 passed/],
];

describe('a BullMQ worker given only a host and a port completes a job', () => {
  test.each(SET_UPS)('under %s', async (_, args, success) => {
    const { output } = await runNode(args, await freePort());
    expect(output).toMatch(success);
  });
});
