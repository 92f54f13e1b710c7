// Times the types that Redis gets from modules, through node-redis, beside a real server that has them.
// Usage: node bench/modules.cjs [FILE...], where each file is in modules/ and exports workloads by name:
//   needs               the module's name in MODULE LIST
//   sizes               the numbers of elements, if not 1,000 and 100,000
//   calls               how often `run` is timed, if not 2,000 times
//   fill(client, size)  prepares the elements, and is not timed
//   run(client, size, i)  sends one command and checks its reply
// Each figure comes from a new process, with no warm-up but the fill.
const { execFileSync, spawn } = require('node:child_process');
const { once } = require('node:events');
const { mkdtempSync, readdirSync, rmSync } = require('node:fs');
const { createServer } = require('node:net');
const { tmpdir } = require('node:os');
const { basename, join } = require('node:path');

const HOST = '127.0.0.1';
const SIZES = [1000, 100_000];
const CALLS = 2000;
const ROUNDS = Number(process.env.ROUNDS ?? 5);

const workloadsOf = (file) => require(`./modules/${file}.cjs`);
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const show = (cell) => (typeof cell === 'number' ? cell.toLocaleString('en', { maximumSignificantDigits: 3 }) : cell);
const printRow = (...cells) => console.log(`| ${cells.map(show).join(' | ')} |`);

const connect = (port) =>
  (port
    ? require('redis').createClient({ socket: { host: HOST, port } })
    : require('../dist/redis.js').createClient()
  ).connect();

/** Prints the microseconds for each call: on the mock, or on the server at `port`. */
async function timeHere({ file, name, size, port }) {
  const { fill, run, calls = CALLS } = workloadsOf(file)[name];
  const client = await connect(port);
  await client.flushAll();
  await fill(client, size);
  const start = performance.now();
  for (let i = 0; i < calls; i++) await run(client, size, i);
  console.log((1000 * (performance.now() - start)) / calls);
  client.destroy();
}

const timeInNewProcess = (task) =>
  Number(execFileSync(process.execPath, [__filename], { env: { ...process.env, TASK: JSON.stringify(task) } }));

async function startRedis() {
  const probe = createServer().listen(0, HOST);
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const dir = mkdtempSync(join(tmpdir(), 'bench-'));
  const args = ['--port', `${port}`, '--bind', HOST, '--save', '', '--dir', dir];
  const redis = spawn(process.env.REDIS_SERVER || 'redis-server', args, { stdio: ['ignore', 'pipe', 'inherit'] });
  process.on('exit', () => {
    redis.kill('SIGKILL');
    rmSync(dir, { recursive: true });
  });
  await new Promise((resolve, reject) => {
    redis.stdout.on('data', (text) => String(text).includes('Ready to accept') && resolve());
    redis.on('error', reject).on('exit', () => reject(new Error('redis-server did not start')));
  });
  return port;
}

async function compare(files) {
  const port = await startRedis();
  const modules = (await (await connect(port)).moduleList()).map(({ name }) => name);
  printRow('workload', 'elements', 'redis-double, µs', 'real Redis, µs', 'real ÷ ours');
  printRow(...Array(5).fill('---'));
  for (const file of files) {
    for (const [name, { needs, sizes = SIZES }] of Object.entries(workloadsOf(file))) {
      for (const size of sizes) {
        const [ours, real] = [[], []];
        for (let round = 0; round < ROUNDS; round++) {
          ours.push(timeInNewProcess({ file, name, size }));
          if (modules.includes(needs)) real.push(timeInNewProcess({ file, name, size, port }));
        }
        const others = real.length > 0 ? [median(real), median(real) / median(ours)] : [`lacks ${needs}`, ''];
        printRow(name, size, median(ours), ...others);
      }
    }
  }
  process.exit();
}

const all = () => readdirSync(join(__dirname, 'modules')).map((file) => basename(file, '.cjs'));

if (process.env.TASK) timeHere(JSON.parse(process.env.TASK));
else compare(process.argv.length > 2 ? process.argv.slice(2) : all());
