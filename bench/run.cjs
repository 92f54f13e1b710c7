// Times redis-double beside its peers. docs/performance.md gives the method.
const { cpus } = require('node:os');
const { parseArgs } = require('node:util');
const commands = require('./commands.cjs');
const modules = require('./modules.cjs');
const { startServers } = require('./processes.cjs');
const { printTable, writeTable } = require('./tables.cjs');
const testFiles = require('./test-files.cjs');
const { upstash } = require('./upstash.cjs');

const TABLES = {
  files: testFiles.files,
  workloads: commands.cold,
  'first-file': testFiles.firstFile,
  'set-ups': testFiles.setUps,
  bullmq: testFiles.bullmqFile,
  suite: testFiles.suite,
  memory: commands.memory,
  'warm-ioredis': commands.warm('ioredis 5'),
  'warm-sizes': commands.sizes,
  'warm-redis-6': commands.warm('redis 6'),
  'warm-redis-3': commands.warm('redis 3'),
  'warm-tcp': commands.warm('TCP'),
  upstash,
  ...modules,
};

const GROUPS = {
  headline: ['files', 'workloads'],
  cold: ['first-file', 'set-ups', 'bullmq', 'suite'],
  warm: Object.keys(TABLES).filter((name) => name.startsWith('warm-')),
  modules: Object.keys(modules),
  all: Object.keys(TABLES),
};

async function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { only: { type: 'string' }, write: { type: 'boolean' } },
  });
  const names = (positionals.length > 0 ? positionals : ['headline']).flatMap((name) => GROUPS[name] ?? name);
  if (!names.every((name) => Object.hasOwn(TABLES, name)))
    throw new Error(`Name any of ${Object.keys({ ...GROUPS, ...TABLES }).join(', ')}.`);
  if (values.write && values.only) throw new Error('--write needs whole tables, so it cannot go with --only.');

  const isChosen = (label) =>
    [label]
      .flat()
      .join(', ')
      .includes(values.only ?? '');
  const ports = await startServers();
  console.log(`Node ${process.version}, ${process.platform} ${process.arch}, ${cpus().length} cores`);
  for (const name of names) {
    console.log(`\n### ${name}\n`);
    const table = await printTable(TABLES[name]({ ports, isChosen }));
    if (values.write) await writeTable(name, table);
  }
}

main().then(
  () => process.exit(),
  (error) => {
    const lacksServer = error.code === 'ENOENT' && error.syscall.startsWith('spawn');
    console.error(lacksServer ? 'The benchmark needs redis-server on PATH, or its path in REDIS_SERVER.' : error);
    process.exit(1);
  },
);
