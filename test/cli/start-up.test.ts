import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { version } from '../../package.json';
import { connectTo, eventually, runBin, scratchFolder, startBin } from '../support/stand-alone';

async function refusal(folder: string, ...args: string[]): Promise<string> {
  const { ended, output } = runBin(folder, ...args);
  expect(await ended).toBe(1);
  expect(output).toEqual({ stdout: '', stderr: expect.stringMatching(/^redis-double: .*\n$/) });
  return output.stderr;
}

test('it prints one line, with its URL and its file', async () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'données'));
  const { port, output, ask, ended } = await startBin(folder, '--dir', 'données', '--dbfilename', 'app.rdb');
  await ask('SHUTDOWN');
  await ended;
  const path = join(folder, 'données', 'app.rdb');
  expect(output.stdout).toBe(`redis-double is ready at redis://127.0.0.1:${port} with its data in ${path}\n`);
  expect(existsSync(path)).toBe(true);
});

test.each([
  ['--help', 'Usage: redis-double'],
  ['-h', '--dbfilename'],
  ['--version', `redis-double ${version}\n`],
])('%s answers and starts nothing', async (flag, answer) => {
  const folder = scratchFolder();
  const { ended, output } = runBin(folder, flag);
  expect(await ended).toBe(0);
  expect(output.stdout).toContain(answer);
  expect(readdirSync(folder)).toEqual([]);
});

test('flags are settings, in each way of writing them', async () => {
  const flags = ['--requirepass', '--a b', '--save', '--MaxMemory=1mb', '--hz 20', '--databases', '20'];
  const { ask } = await startBin(scratchFolder(), ...flags);
  expect(await ask('PING')).toMatch(/^-NOAUTH /);
  expect(await ask('AUTH "--a b"')).toBe('+OK');
  expect(await ask('CONFIG GET maxmemory')).toBe('["maxmemory", "1048576"]');
  expect(await ask('CONFIG GET save')).toBe('["save", ""]');
  expect(await ask('CONFIG GET hz')).toBe('["hz", "20"]');
  expect(await ask('SELECT 19')).toBe('+OK');
  expect(await ask('DEBUG RELOAD')).toMatch(/^-ERR DEBUG command not allowed/);
});

test('a redis.conf is read as Windows saves it, and flags win over it', async () => {
  const folder = scratchFolder();
  const lines = [
    "\ufeff# it's a comment",
    '',
    '  HZ\t30 ',
    'save 900 1',
    'save 60 5',
    'timeout 7',
    'include more.conf',
  ];
  writeFileSync(join(folder, 'redis.conf'), lines.join('\r\n'));
  writeFileSync(join(folder, 'more.conf'), 'user app on ">pass word" ~app:* +get\nreplicaof no one\n');
  const { ask } = await startBin(folder, 'redis.conf', '--timeout', '9');
  expect(await ask('CONFIG GET hz')).toBe('["hz", "30"]');
  expect(await ask('CONFIG GET save')).toBe('["save", "900 1 60 5"]');
  expect(await ask('CONFIG GET timeout')).toBe('["timeout", "9"]');
  expect(await ask('AUTH app "pass word"')).toBe('+OK');
  expect(await ask('GET other')).toMatch(/^-NOPERM /);
});

test('include takes wildcards, in the order of bytes, from the latest dir', async () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'data/conf.d/folder.conf'), { recursive: true });
  const files = {
    'redis.conf': 'include none/*.conf\ndir data\ninclude conf.d/*.conf\ninclude c*/[!a].tx?',
    'data/conf.d/a.conf': 'hz 30',
    'data/conf.d/B.conf': 'hz 20\ntimeout 70',
    'data/conf.d/.hidden.conf': 'nonsense',
    'data/conf.d/a.txt': 'nonsense',
    'data/conf.d/b.txt': 'maxclients 50',
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const { ask } = await startBin(folder, 'redis.conf');
  expect(await ask('CONFIG GET hz')).toBe('["hz", "30"]');
  expect(await ask('CONFIG GET timeout')).toBe('["timeout", "70"]');
  expect(await ask('CONFIG GET maxclients')).toBe('["maxclients", "50"]');
});

test.each([
  [['--prot', '1'], /--prot: unknown setting/],
  [['-p', '1'], /-p: not a flag/],
  [['--port', 'many'], /--port: /],
  [['--port', '65536'], /--port: /],
  [['--requirepass'], /--requirepass: a value is missing/],
  [['--requirepass', 'two', 'words'], /--requirepass: it takes one value/],
  [['--dbfilename', '../up.rdb'], /--dbfilename: /],
  [['--cluster-enabled', 'yes'], /--cluster-enabled: not supported/],
  [['--dir', 'missing'], /cannot use the folder .*missing: no such file or directory/],
  [['--dir', 'bad.conf'], /not a directory/],
  [['--dbfilename', 'x'.repeat(250)], /cannot write to the folder .*: name too long/],
  [['missing.conf'], /cannot read missing\.conf/],
  [['bad.conf'], /bad\.conf, line 2: maxmemory: /],
  [['loop.conf'], /loop\.conf, line 1: include: .*circle/],
])('%j is refused in one line', async (args, cause) => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'bad.conf'), 'port 0\nmaxmemory plenty\n');
  writeFileSync(join(folder, 'loop.conf'), 'include loop.conf\n');
  expect(await refusal(folder, ...args)).toMatch(cause);
});

test('a taken port is refused in one line', async () => {
  const { port } = await startBin(scratchFolder());
  const folder = scratchFolder();
  expect(await refusal(folder, '--port', `${port}`)).toContain(`127.0.0.1:${port}: address already in use`);
  expect(readdirSync(folder)).toEqual([]);
});

test('--monitor prints commands with control characters escaped, and no password', async () => {
  const { ask, output } = await startBin(scratchFolder(), '--monitor', '--requirepass', 'secret');
  await ask('AUTH secret');
  await ask('SET k "\\x1b[2J\\r\\n\\x9b"');
  await eventually(() => expect(output.stdout).toMatch(/^[\d.]+ \[0 127\.0\.0\.1:\d+\] "SET" /m));
  expect(output.stdout).toContain('"SET" "k" "\\x1b[2J\\r\\n\\x9b"\n');
  expect(output.stdout).not.toContain('secret');
});

test('it listens on a Unix socket alone, and removes it at the end', async () => {
  const folder = scratchFolder();
  const path = join(folder, 'redis.sock');
  const { hasSpoken, ended, output } = runBin(folder, '--port', '0', '--unixsocket', path, '--save', '');
  await hasSpoken;
  expect(output.stdout).toContain(`unix://${path}`);
  expect(await text(connect(path).end('PING\r\nSHUTDOWN\r\n'))).toBe('+PONG\r\n');
  expect(await ended).toBe(0);
  expect(readdirSync(folder)).toEqual([]);
});

test('--daemonize returns once the server is ready, or with its failure', async () => {
  const folder = scratchFolder();
  const { ended, output } = runBin(folder, '--port', '0', '--daemonize', 'yes', '--pidfile', 'pid', '--save', '');
  expect(await ended).toBe(0);
  const pid = Number(readFileSync(join(folder, 'pid'), 'utf8'));
  onTestFinished(() => void (existsSync(join(folder, 'pid')) && process.kill(pid)));
  const port = /:(\d+) /.exec(output.stdout)![1];
  expect(await refusal(folder, '--port', port, '--daemonize', 'yes')).toContain('address already in use');
  await (await connectTo(Number(port))).call(['SHUTDOWN']);
  await eventually(() => expect(readdirSync(folder)).toEqual([]));
});
