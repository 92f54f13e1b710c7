// The tables that time the workloads, cold or warm, and that weigh keys.
const contenders = require('./contenders.cjs');
const { Worker } = require('./processes.cjs');
const { clearCodeCache } = require('./projects.cjs');
const { geometricMean, median, ratio, show } = require('./tables.cjs');
const { smallValues, workloads } = require('./workloads.cjs');

const OURS = 'redis-double';
const REAL = 'real Redis';
const MAIN = 'ioredis 5';
const SIZES = [100, 10_000, 1_000_000];
const ROUNDS = Number(process.env.ROUNDS ?? 5);
const WARM_UP_MS = 300;
const ROUND_MS = 100;
const PATIENCE_SECONDS = 10;

const mustWork = ({ name }) => name === OURS || name === REAL;
const patience = (worker) => (mustWork(worker) ? 120 : PATIENCE_SECONDS);
const withRatio = (label, [ours, ...peers]) => [label, ours, ...peers, ratio(ours, peers)];
const labelOf = (name, size) => (workloads[name].sizes?.length === 0 ? name : `${name}, ${show(size)}`);

/** Starts a process for each contender. Gives what `measure` finds for each, or why it has no figure. */
async function withWorkers(via, names, ports, measure) {
  const workers = names.map((name) => Object.assign(new Worker(), { name }));
  for (const worker of workers) await worker.ask({ action: 'open', via, name: worker.name, ports }, 60);
  const figures = await measure(workers);
  for (const worker of workers) await worker.end();
  const broken = workers.find((worker) => worker.failure && mustWork(worker));
  if (broken) throw new Error(`${broken.name} failed through ${via}: ${broken.detail ?? broken.failure}`);
  return workers.map((worker, i) => worker.failure ?? figures[i]);
}

/** What new processes answer to the request, for each contender, once one of ours has filled an empty code cache. */
async function askNewProcesses(via, names, ports, request, rounds = ROUNDS) {
  const samples = names.map(() => []);
  const measure = async ([worker]) => [await worker.ask(request, patience(worker))];
  clearCodeCache();
  await withWorkers(via, [OURS], ports, measure);
  for (let round = 0; round < Math.min(rounds, ROUNDS); round++) {
    for (const [i, name] of names.entries()) samples[i].push(...(await withWorkers(via, [name], ports, measure)));
  }
  return samples;
}

/** The median, unless a process had words in place of a figure. */
const summarise = (answers, pick = (figure) => figure) =>
  answers.find((answer) => typeof answer === 'string') ?? median(answers.map(pick));

function timeWarm(via, ports, workload, size) {
  return withWorkers(via, Object.keys(contenders[via]), ports, async (workers) => {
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
}

async function* headlineRows(names, isChosen, timeRow) {
  yield ['µs', ...names, 'ratio'];
  const ratios = [];
  for (const [name, { headline }] of Object.entries(workloads)) {
    if (!headline || !isChosen(name)) continue;
    const row = withRatio(labelOf(name, headline.size), await timeRow(name, headline.size));
    ratios.push(row.at(-1));
    yield row;
  }
  if (ratios.length > 1) yield ['geometric mean', ...names.map(() => ''), geometricMean(ratios)];
}

function cold({ ports, isChosen }) {
  const names = [OURS, 'ioredis-mock', REAL];
  return headlineRows(names, isChosen, async (workload) => {
    const samples = await askNewProcesses(MAIN, names, ports, { action: 'timeFromStart', workload });
    return samples.map((answers) => summarise(answers));
  });
}

const warm =
  (via) =>
  ({ ports, isChosen }) =>
    headlineRows(Object.keys(contenders[via]), isChosen, (name, size) => timeWarm(via, ports, name, size));

async function* sizes({ ports, isChosen }) {
  yield ['µs', ...Object.keys(contenders[MAIN]), 'ratio'];
  for (const [name, { size, sizes = SIZES }] of Object.entries(workloads)) {
    if (!isChosen(name)) continue;
    for (const each of size ? [size] : sizes)
      yield withRatio(labelOf(name, each), await timeWarm(MAIN, ports, name, each));
  }
}

async function* memory({ ports, isChosen }) {
  const names = [OURS, REAL];
  yield ['bytes for each key', ...names, 'ours ÷ Redis'];
  for (const kind of Object.keys(smallValues).filter(isChosen)) {
    const weigh = (worker) => worker.ask({ action: 'weigh', kind, size: 200_000, isRemote: worker.name === REAL }, 120);
    const [ours, real] = await withWorkers(MAIN, names, ports, (workers) => Promise.all(workers.map(weigh)));
    yield [kind, ours, real, ours / real];
  }
}

module.exports = { askNewProcesses, cold, memory, OURS, REAL, sizes, summarise, warm };
