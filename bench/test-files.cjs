// What a mock adds to each test file: whole runs of a runner, less a run of files that use no mock.
const { execFileSync } = require('node:child_process');
const { mkdirSync, rmSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');

const ROOT = join(__dirname, 'generated');
const body = (connect) => `test('set and get', async () => {
  const redis = ${connect};
  await redis.set('key', 'value');
  expect(await redis.get('key')).toBe('value');
  await redis.quit();
});`;

const NO_MOCK = body(`{ set: async () => {}, get: async () => 'value', quit: async () => {} }`);

const RUNNERS = {
  Jest: {
    files: 60,
    config: ['jest.config.cjs', 'module.exports = { transform: {} };'],
    args: [require.resolve('jest/bin/jest'), '--runInBand', '--silent'],
    source: (mock) => `jest.mock('ioredis', () => require('${mock}'));\nconst Redis = require('ioredis');\n`,
  },
  Vitest: {
    files: 15,
    config: ['vitest.config.mjs', 'export default { test: { globals: true, fileParallelism: false } };'],
    args: [join(require.resolve('vitest/package.json'), '../vitest.mjs'), 'run'],
    source: (mock) => `import Redis from 'ioredis';\nvi.mock('ioredis', () => import('${mock}'));\n`,
  },
};

const MOCKS = { 'redis-double': 'redis-double/ioredis', 'ioredis-mock': 'ioredis-mock' };

/** Writes a project and returns a function that runs it and gives the milliseconds for each file. */
function project({ files, config, args }, name, source) {
  const cwd = join(ROOT, name);
  rmSync(cwd, { recursive: true, force: true });
  mkdirSync(cwd, { recursive: true });
  writeFileSync(join(cwd, 'package.json'), '{}');
  writeFileSync(join(cwd, config[0]), config[1]);
  for (let i = 0; i < files; i++) writeFileSync(join(cwd, `${i}.test.js`), source);
  return () => {
    const start = performance.now();
    execFileSync(process.execPath, args, { cwd, stdio: 'pipe' });
    return (performance.now() - start) / files;
  };
}

/** For each mock, its cost in each round. */
function timeTestFiles(runnerName, rounds) {
  const runner = RUNNERS[runnerName];
  const baseline = project(runner, 'none', NO_MOCK);
  const runs = Object.entries(MOCKS).map(([name, mock]) => [
    name,
    project(runner, name, runner.source(mock) + body('new Redis()')),
  ]);
  const samples = Object.fromEntries(runs.map(([name]) => [name, []]));
  // The first round fills the runner's caches.
  for (let round = 0; round <= rounds; round++) {
    const bare = baseline();
    for (const [name, run] of runs) samples[name][Math.max(round - 1, 0)] = run() - bare;
  }
  return samples;
}

module.exports = { timeTestFiles };
