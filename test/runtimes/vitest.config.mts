import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    root: import.meta.dirname,
    include: ['*.test.ts'],
    globalSetup: 'install.ts',
    maxWorkers: '100%',
    maxConcurrency: 2,
    testTimeout: 240_000,
  },
});
