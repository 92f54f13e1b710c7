// Times redis-double beside its peers. docs/performance.md gives the method.
const { cpus } = require('node:os');
const { parseArgs } = require('node:util');
const contenders = require('./contenders.cjs');
const { startServers, Worker } = require('./processes.cjs');
const { timeTestFiles } = require('./test-files.cjs');
const { workloads } = require('./workloads.cjs');

const OURS = 'redis-double';
const MAIN = 'ioredis 5';
const SIZES = [100, 10_000, 1_000_000];
const ROUNDS = 5;
const WARM_UP_MS = 300;
const ROUND_MS = 100;
const PATIENCE_SECONDS = 10;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: 'string', default: '' } },
});
const chosen = Object.entries(workloads).filter(([name]) => name.includes(values.only));

const median = (numbers) => [...numbers].sort((a, b) => a - b)[numbers.length >> 1];
const show = (cell) => (typeof cell === 'number' ? cell.toLocaleString('en', { maximumSignificantDigits: 3 }) : cell);
const printRow = (cells) => console.log(`| ${cells.map(show).join(' | ')} |`);

function printHead(title, names) {
  console.log(`\n### ${title}\n`);
  printRow(['workload', ...names, 'best peer ÷ ours']);
  printRow(Array(names.length + 2).fill('---'));
}

/** Prints a row of figures or failures, and returns how many times better ours is than the best of the others. */
function report(label, [ours, ...peers]) {
  const ratio = Math.min(...peers.filter((cell) => typeof cell === 'number')) / ours;
  printRow([label, ours, ...peers, ratio]);
  return ratio;
}

async function withWorkers(via, ports, measure) {
  const workers = Object.keys(contenders[via]).map((name) => Object.assign(new Worker(), { name }));
  for (const worker of workers) await worker.ask({ action: 'open', via, name: worker.name, ports }, 60);
  const figures = await measure(workers);
  for (const worker of workers) worker.stop();
  const broken = workers.find(({ name, failure }) => failure && (name === OURS || name === 'real Redis'));
  if (broken) throw new Error(`${broken.name} failed through ${via}: ${broken.detail ?? broken.failure}`);
  return workers.map((worker, i) => worker.failure ?? figures[i]);
}

const patience = ({ name }) => (name === OURS || name === 'real Redis' ? 120 : PATIENCE_SECONDS);

async function timeRow(via, ports, workload, size) {
  const cells = await withWorkers(via, ports, async (workers) => {
    const samples = workers.map(() => []);
    for (const worker of workers) {
      await worker.ask({ action: 'fill', workload, size }, patience(worker));
      await worker.ask({ action: 'time', milliseconds: WARM_UP_MS }, patience(worker));
    }
    for (let round = 0; round < ROUNDS; round++) {
      for (const [i, worker] of workers.entries())
        samples[i].push(await worker.ask({ action: 'time', milliseconds: ROUND_MS }, patience(worker)));
    }
    return samples.map(median);
  });
  return report(workloads[workload].sizes?.length === 0 ? workload : `${workload}, ${show(size)}`, cells);
}

async function timeHeadline(via, ports) {
  printHead(`Through ${via}, µs`, Object.keys(contenders[via]));
  const ratios = [];
  for (const [name, { headline }] of chosen) if (headline) ratios.push(await timeRow(via, ports, name, headline));
  const mean = ratios.reduce((product, ratio) => product * ratio, 1) ** (1 / ratios.length);
  console.log(`\nGeometric mean: ${show(mean)}. Lowest: ${show(Math.min(...ratios))}.`);
}

const sections = {
  headline: (ports) => timeHeadline(MAIN, ports),
  files() {
    printHead('Added to each test file, ms', [OURS, 'ioredis-mock']);
    for (const runner of ['Jest', 'Vitest']) report(runner, Object.values(timeTestFiles(runner, 3)).map(median));
  },
  async memory(ports) {
    printHead('Bytes for each of a million small keys', Object.keys(contenders[MAIN]));
    const weigh = (worker) => worker.ask({ action: 'weigh', size: 1e6, isRemote: worker.name === 'real Redis' }, 60);
    report('memory', await withWorkers(MAIN, ports, (workers) => Promise.all(workers.map(weigh))));
  },
  async interfaces(ports) {
    for (const via of Object.keys(contenders)) if (via !== MAIN) await timeHeadline(via, ports);
  },
  async sizes(ports) {
    printHead(`By size, through ${MAIN}, µs`, Object.keys(contenders[MAIN]));
    for (const [name, { size, sizes = SIZES }] of chosen)
      for (const each of size ? [size] : sizes) await timeRow(MAIN, ports, name, each);
  },
};

async function main() {
  const names = positionals.length > 0 ? positionals : Object.keys(sections);
  if (!names.every((name) => Object.hasOwn(sections, name)))
    throw new Error(`The sections are ${Object.keys(sections).join(', ')}`);
  const ports = await startServers();
  console.log(`Node ${process.version}, ${process.platform} ${process.arch}, ${cpus().length} cores`);
  for (const name of names) await sections[name](ports);
}

main().then(
  () => process.exit(),
  (error) => {
    console.error(
      error.code === 'ENOENT' ? 'The benchmark needs redis-server on PATH, or its path in REDIS_SERVER.' : error,
    );
    process.exit(1);
  },
);
