// The child processes of a run: servers on loopback, and workers.
const { fork, spawn } = require('node:child_process');
const { once } = require('node:events');
const { createServer } = require('node:net');
const { tmpdir } = require('node:os');
const { dirname, join } = require('node:path');
const { TOKEN } = require('./upstash.cjs');

const children = new Set();
process.on('exit', () => children.forEach((child) => child.kill('SIGKILL')));

function tracked(child) {
  children.add(child.on('exit', () => children.delete(child)));
  return child;
}

async function startServer(command, argsFor, readyText) {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const child = tracked(spawn(command, argsFor(port), { cwd: __dirname, stdio: ['ignore', 'pipe', 'inherit'] }));
  await new Promise((resolve, reject) => {
    child.stdout.on('data', (text) => String(text).includes(readyText) && resolve());
    child.on('error', reject).on('exit', () => reject(new Error(`${command} did not start`)));
  });
  return port;
}

async function startServers() {
  const flags = (port) => [
    '--port',
    `${port}`,
    '--bind',
    '127.0.0.1',
    '--save',
    '',
    '--dir',
    tmpdir(),
    '--dbfilename',
    `bench-${port}.rdb`,
  ];
  const manifest = require.resolve('redis-double/package.json');
  const bin = join(dirname(manifest), require(manifest).bin['redis-double']);
  const peer = (port) => [
    '-e',
    `require('js-redis-server').createRedisMock({ port: ${port} }).then(() => console.log('ready'))`,
  ];
  return {
    real: await startServer(process.env.REDIS_SERVER || 'redis-server', flags, 'Ready to accept'),
    ours: await startServer(process.execPath, (port) => [bin, ...flags(port)], 'redis://'),
    upstash: await startServer(
      process.execPath,
      (port) => [bin, ...flags(0), '--upstash-port', `${port}`, '--upstash-token', TOKEN],
      'http://',
    ),
    peer: await startServer(process.execPath, peer, 'ready'),
  };
}

/** A contender on one row. Once a request fails or takes too long, `failure` says why and it sits the row out. */
class Worker {
  #child = tracked(
    fork(join(__dirname, 'worker.cjs'), { execArgv: ['--expose-gc'], stdio: ['ignore', 'ignore', 'ignore', 'ipc'] }),
  );

  async ask(request, seconds) {
    if (this.failure) return undefined;
    const signal = AbortSignal.timeout(1000 * seconds);
    const reply = once(this.#child, 'message', { signal });
    this.#child.send(request);
    const [{ result, failure, detail }] = await reply.catch(() => [
      { failure: this.#child.connected ? 'too slow' : 'lacks it' },
    ]);
    Object.assign(this, { failure, detail });
    if (failure) this.#child.kill('SIGKILL');
    return result;
  }

  /** Lets it exit as a test's process does, which is when the code cache is written. */
  async end() {
    if (this.failure) return;
    this.#child.disconnect();
    await once(this.#child, 'exit');
  }
}

module.exports = { startServers, Worker };
