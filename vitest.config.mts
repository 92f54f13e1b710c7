import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { defaultExclude, defineConfig } from 'vitest/config';

// On Arm, get-server runs some servers under emulation. The mock must then round as their processor does.
const server = process.env.REDIS_SERVER;
const isEmulated = server?.includes('/') && /^#!.*\n.*qemu-x86_64/.test(readFileSync(server, 'latin1'));
const processor = { find: /^(.*\/data|\.)\/processor$/, replacement: resolve('test/support/x86-64.ts') };

export default defineConfig({
  resolve: { alias: isEmulated ? [processor] : [] },
  test: {
    include: ['test/**/*.test.ts', 'compat-suite/**/*.test.ts'],
    // The recipes are an application that test/package/install.test.ts installs and runs.
    exclude: [...defaultExclude, 'test/runtimes/**', 'test/package/recipes/**'],
    maxWorkers: '100%',
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // The default of one second is too short for a busy machine.
    expect: { poll: { timeout: 30_000 } },
  },
});
