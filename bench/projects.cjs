// Writes small projects of test files, as a user would have them, and runs them.
const { execFileSync } = require('node:child_process');
const { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');

const PACKAGES = join(__dirname, 'node_modules');
const SCENARIOS = JSON.stringify(join(__dirname, 'scenarios.cjs'));

/** The name that a test imports, and the folder that holds that version. */
const LIBRARIES = {
  'ioredis 5': ['ioredis', 'ioredis'],
  'ioredis 6': ['ioredis', 'ioredis6'],
  'redis 5': ['redis', 'redis5'],
  'redis 6': ['redis', 'redis'],
  BullMQ: ['bullmq', 'bullmq'],
};

const requireScenarios = `const { timeScenario } = require(${SCENARIOS});`;
const withoutMocks = {
  extension: 'cjs',
  load: (id) => `require('${id}')`,
  loadInstead: (_, mock) => `require('${mock}')`,
};

const RUNNERS = {
  'new process': { ...withoutMocks, args: ['0.test.cjs'], file: (run) => `${requireScenarios}\n${run};` },
  'node:test': {
    ...withoutMocks,
    args: ['--test'],
    oneAtATime: '--test-concurrency=1',
    file: (run) => `${requireScenarios}\nrequire('node:test')('scenario', () => ${run});`,
  },
  Jest: {
    extension: 'js',
    args: [require.resolve('jest/bin/jest')],
    oneAtATime: '--runInBand',
    config: ['jest.config.cjs', 'module.exports = { transform: {}, testTimeout: 60_000 };'],
    load: (id) => `require('${id}')`,
    loadInstead: (id, mock) => `jest.doMock('${id}', () => require('${mock}')), require('${id}')`,
    file: (run) => `${requireScenarios}\ntest('scenario', () => ${run});`,
  },
  Vitest: {
    extension: 'mjs',
    args: [join(require.resolve('vitest/package.json'), '../vitest.mjs'), 'run'],
    oneAtATime: '--no-file-parallelism',
    config: ['vitest.config.mjs', 'export default { test: { globals: true, testTimeout: 60_000 } };'],
    load: (id) => `await import('${id}')`,
    loadInstead: (id, mock) => `vi.doMock('${id}', () => import('${mock}')), await import('${id}')`,
    file: (run) => `import { createRequire } from 'node:module';
const require = createRequire(import.meta.url);
${requireScenarios}\ntest('scenario', () => ${run});`,
  },
};

/** For each contender, the expression that loads the library. */
const LOADS = {
  swap: (runner, id) => runner.loadInstead(id, `redis-double/${id}`),
  register: (runner, id) => `${runner.load('redis-double/register')}, ${runner.load(id)}`,
  'ioredis-mock': (runner, id) => runner.loadInstead(id, 'ioredis-mock'),
  'real Redis': (runner, id) => runner.load(id),
  'no Redis': () => '{}',
};

const clearCodeCache = () => rmSync(join(PACKAGES, '.cache/redis-double'), { recursive: true, force: true });

/** Returns a function that runs the project, and gives its wall time and each file's own, in milliseconds. */
function writeProject({ runner: runnerName, library, contender, files, port, parallel = false }) {
  const runner = RUNNERS[runnerName];
  const [id, folder] = LIBRARIES[library];
  const cwd = join(__dirname, 'generated', `${runnerName} ${library} ${contender}`.replaceAll(/\W/g, '-'));
  rmSync(cwd, { recursive: true, force: true });
  mkdirSync(join(cwd, 'node_modules'), { recursive: true });
  symlinkSync(join(PACKAGES, folder), join(cwd, 'node_modules', id), 'junction');
  writeFileSync(join(cwd, 'package.json'), '{}');
  if (runner.config) writeFileSync(join(cwd, runner.config[0]), runner.config[1]);
  const scenario = contender === 'no Redis' ? 'nothing' : id;
  const source = runner.file(`timeScenario('${scenario}', async () => (${LOADS[contender](runner, id)}))`);
  for (let i = 0; i < files; i++) writeFileSync(join(cwd, `${i}.test.${runner.extension}`), source);

  const log = join(cwd, 'times.log');
  const args = parallel || !runner.oneAtATime ? runner.args : [...runner.args, runner.oneAtATime];
  return () => {
    rmSync(log, { force: true });
    const start = performance.now();
    execFileSync(process.execPath, args, {
      cwd,
      env: { ...process.env, BENCH_LOG: log, BENCH_PORT: port },
      stdio: 'pipe',
    });
    return { wall: performance.now() - start, files: readFileSync(log, 'utf8').trim().split('\n').map(Number) };
  };
}

module.exports = { clearCodeCache, writeProject };
