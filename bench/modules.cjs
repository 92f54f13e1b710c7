// The tables of the types that Redis gets from modules: one for each file in modules/, such as `npm run bench -- json`.
// Such a file exports workloads by name:
//   needs                 the module's name in MODULE LIST
//   sizes                 the numbers of elements, if not 1,000 and 100,000
//   calls                 how often `run` is timed cold, if not 2,000 times
//   largeRounds           how many processes measure the large size, if not three
//   fill(client, size)    prepares the elements, and is not timed
//   run(client, size, i)  sends one command through node-redis and checks its reply
const { readdirSync } = require('node:fs');
const { basename, join } = require('node:path');
const { askNewProcesses, OURS, REAL, summarise } = require('./commands.cjs');
const { ratio, show } = require('./tables.cjs');

const SIZES = [1000, 100_000];

async function* rowsOf(file, { ports, isChosen }) {
  yield ['µs', OURS, REAL, 'ratio', 'warm: ours', 'warm: Redis', 'warm ratio'];
  for (const [workload, { sizes = SIZES, largeRounds = 3 }] of Object.entries(require(`./modules/${file}.cjs`))) {
    for (const size of sizes) {
      const label = `${workload}, ${show(size)}`;
      if (!isChosen(label)) continue;
      const request = { action: 'timeModule', file, workload, size };
      const rounds = size > SIZES[0] ? largeRounds : undefined;
      const samples = await askNewProcesses('redis 6', [OURS, REAL], ports, request, rounds);
      const columns = (pick) => {
        const [ours, real] = samples.map((answers) => summarise(answers, pick));
        return [ours, real, typeof real === 'number' ? ratio(ours, [real]) : ''];
      };
      yield [label, ...columns(([cold]) => cold), ...columns(([, warm]) => warm)];
    }
  }
}

const files = readdirSync(join(__dirname, 'modules')).map((file) => basename(file, '.cjs'));

module.exports = Object.fromEntries(files.map((file) => [file, (run) => rowsOf(file, run)]));
