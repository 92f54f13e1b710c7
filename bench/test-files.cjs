// The tables that time whole test files, from the loading of the mock.
const { clearCodeCache, writeProject } = require('./projects.cjs');
const { median, ratio } = require('./tables.cjs');

const PEERS = ['ioredis-mock', 'real Redis'];
const HEADLINE = [
  ['new process', 'ioredis 5'],
  ['Vitest', 'ioredis 5'],
  ['Jest', 'ioredis 5'],
  ['new process', 'redis 5'],
  ['Jest', 'redis 5'],
];
const TEST_RUNNERS = ['Jest', 'Vitest', 'node:test'];
const CLIENTS = ['ioredis 5', 'ioredis 6', 'redis 5', 'redis 6'];
const SUITE_FILES = 200;

/** How many files a run has, and how many runs are timed. */
const SAMPLES = { 'new process': [1, 15], Jest: [12, 3], Vitest: [5, 3], 'node:test': [5, 3] };

const competes = (contender, library) => contender !== 'ioredis-mock' || library === 'ioredis 5';

/** The contenders take turns. Gives the median of all that `measure` returns for each. */
function takeTurns(project, contenders, rounds, measure) {
  const runs = contenders.map(
    (contender) => competes(contender, project.library) && writeProject({ ...project, contender }),
  );
  const samples = runs.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [i, run] of runs.entries()) if (run) samples[i].push(...measure(run, round));
  }
  return samples.map((figures) => median(figures) ?? '');
}

function timeFiles(runner, library, contenders, port) {
  const [files, rounds] = SAMPLES[runner];
  // The first round fills the runner's caches, and ours.
  return takeTurns({ runner, library, files, port }, contenders, 1 + rounds, (run, round) => {
    const times = run().files;
    return round === 0 ? [] : times;
  });
}

const withoutCache = (run) => (clearCodeCache(), run());

function* files({ ports, isChosen }) {
  yield ['ms', 'redis-double', ...PEERS, 'ratio'];
  for (const row of HEADLINE.filter(isChosen)) {
    const [ours, ...peers] = timeFiles(...row, ['swap', ...PEERS], ports.real);
    yield [row.join(', '), ours, ...peers, ratio(ours, peers)];
  }
}

function* firstFile({ ports, isChosen }) {
  yield ['ms', 'redis-double', ...PEERS, 'ratio'];
  for (const [runner, library] of HEADLINE.filter(isChosen)) {
    const project = { runner, library, files: 1, port: ports.real };
    const [ours, ...peers] = takeTurns(project, ['swap', ...PEERS], 5, (run) => withoutCache(run).files);
    yield [`${runner}, ${library}`, ours, ...peers, ratio(ours, peers)];
  }
}

function* setUps({ ports, isChosen }) {
  yield ['ms', 'swap', 'register', ...PEERS, 'ratio, swap', 'ratio, register'];
  for (const row of TEST_RUNNERS.flatMap((runner) => CLIENTS.map((client) => [runner, client])).filter(isChosen)) {
    const [swap, register, ...peers] = timeFiles(...row, ['swap', 'register', ...PEERS], ports.real);
    yield [row.join(', '), swap, register, ...peers, ratio(swap, peers), ratio(register, peers)];
  }
}

function* bullmqFile({ ports, isChosen }) {
  yield ['ms', 'redis-double', 'real Redis', 'ratio'];
  for (const runner of TEST_RUNNERS.filter(isChosen)) {
    const [ours, real] = timeFiles(runner, 'BullMQ', ['register', 'real Redis'], ports.real);
    yield [runner, ours, real, ratio(ours, [real])];
  }
}

function* suite({ ports, isChosen }) {
  const contenders = ['no Redis', 'swap', ...PEERS];
  yield ['seconds', 'empty tests', 'redis-double', ...PEERS, 'ratio'];
  for (const runner of TEST_RUNNERS.filter(isChosen)) {
    const project = { runner, library: 'ioredis 5', files: SUITE_FILES, port: ports.real, parallel: true };
    const [empty, ours, ...peers] = takeTurns(project, contenders, 1, (run) => [withoutCache(run).wall / 1000]);
    yield [runner, empty, ours, ...peers, ratio(ours, peers)];
  }
}

module.exports = { files, firstFile, setUps, bullmqFile, suite };
