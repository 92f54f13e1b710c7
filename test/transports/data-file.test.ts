import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startListening } from '../support/listening';
import { eventually, runBin, scratchFolder, startBin } from '../support/stand-alone';

const valueAfterRestart = async (folder: string, ...flags: string[]) => (await startBin(folder, ...flags)).ask('GET k');

async function startWithKey(...flags: string[]) {
  const folder = scratchFolder();
  const server = await startBin(folder, ...flags);
  await server.ask('SET k kept');
  return { folder, path: join(folder, 'dump.rdb'), ...server };
}

test('a change is saved without being asked', async () => {
  const { folder, path, child, ended } = await startWithKey();
  await eventually(() => statSync(path));
  child.kill('SIGKILL');
  await ended;
  expect(await valueAfterRestart(folder)).toBe('"kept"');
});

test.each(['SIGINT', 'SIGTERM', 'SHUTDOWN'])('%s saves, and leaves only the data file', async (how) => {
  const { folder, child, ask, ended, output } = await startWithKey();
  if (how === 'SHUTDOWN') expect(await ask(how)).toBe('(connection closed)');
  else child.kill(how as NodeJS.Signals);
  expect(await ended).toBe(0);
  expect(output.stderr).toBe('');
  expect(readdirSync(folder)).toEqual(['dump.rdb']);
  expect(await valueAfterRestart(folder)).toBe('"kept"');
});

test.each([
  ['SHUTDOWN', 'nil'],
  ['SHUTDOWN SAVE', '"kept"'],
  ['SAVE', '"kept"'],
  ['BGSAVE', '"kept"'],
])('with saving off, after %s the key is %s', async (command, value) => {
  const { folder, ask, child, ended } = await startWithKey('--save', '');
  await ask(command);
  child.kill('SIGTERM');
  await ended;
  expect(await valueAfterRestart(folder, '--save', '')).toBe(value);
});

test('SHUTDOWN NOSAVE answers the commands before it, and saves nothing', async () => {
  const { folder, ask, connection, ended } = await startWithKey();
  await ask('SAVE');
  const [reply] = await connection.pipeline([
    ['SET', 'k', 'lost'],
    ['SHUTDOWN', 'NOSAVE'],
  ]);
  expect(reply).toEqual({ type: '+', text: 'OK' });
  expect(await ended).toBe(0);
  expect(await valueAfterRestart(folder)).toBe('"kept"');
});

test('a failed save is reported, stops writes and shutdown, and is tried again', async () => {
  const { folder, path, ask, child, output, ended } = await startWithKey('--save', '');
  mkdirSync(path);
  await ask('CONFIG SET save "60 1"');
  await eventually(() => expect(output.stderr).toContain(`cannot save ${path}: `));
  expect(await ask('SET k more')).toMatch(/^-MISCONF /);
  expect(await ask('INFO persistence')).toContain('rdb_last_bgsave_status:err');
  expect(await ask('SAVE')).toMatch(/^-ERR redis-double: cannot save /);
  expect(await ask('SHUTDOWN')).toBe('-ERR Errors trying to SHUTDOWN. Check logs.');
  child.kill('SIGTERM');
  await eventually(() => expect(output.stderr).toContain('still running'));

  rmdirSync(path);
  await eventually(() => expect(output.stderr).toContain('works again'));
  expect(await ask('SET other 1')).toBe('+OK');
  await ask('SHUTDOWN');
  await ended;
  expect(readdirSync(folder)).toEqual(['dump.rdb']);
  expect(await valueAfterRestart(folder)).toBe('"kept"');
});

test('when it cannot save, a repeated signal ends it with a failure, and SHUTDOWN FORCE without', async () => {
  const [signalled, forced] = [await startWithKey('--save', ''), await startWithKey('--save', '')];
  for (const { path, ask } of [signalled, forced]) {
    mkdirSync(path);
    await ask('CONFIG SET save "60 1"');
  }
  await forced.ask('SHUTDOWN FORCE');
  expect(await forced.ended).toBe(0);
  await eventually(() => expect(signalled.child.kill('SIGINT')).toBe(false));
  expect(await signalled.ended).toBe(1);
});

test('a damaged file is refused and left as it is', async () => {
  const { folder, path, ask, ended } = await startWithKey();
  await ask('SHUTDOWN');
  await ended;
  const damaged = readFileSync(path).subarray(0, -3);
  writeFileSync(path, damaged);
  const again = runBin(folder, '--port', '0');
  expect(await again.ended).toBe(1);
  expect(again.output.stderr).toMatch(/^redis-double: cannot load .*dump\.rdb: it is damaged .*\n$/);
  expect(readFileSync(path)).toEqual(damaged);
});

test('a second server on a file does not start, by any name for it, until the first is killed', async () => {
  const { folder, path, ask, child, ended } = await startWithKey();
  await ask('SAVE');
  symlinkSync(path, join(folder, 'link.rdb'));
  const others = ['dump.rdb', 'link.rdb'].map((name) => runBin(folder, '--port', '0', '--dbfilename', name));
  for (const { ended, output } of others) {
    expect(await ended).toBe(1);
    expect(output.stderr).toBe(
      `redis-double: ${path} is in use by process ${child.pid}; stop that one, or name another file\n`,
    );
  }
  child.kill('SIGKILL');
  await ended;
  expect(await valueAfterRestart(folder)).toBe('"kept"');
});

test("a server with saving off starts beside a file's owner, and cannot save over it", async () => {
  const { folder, child } = await startWithKey();
  const { ask } = await startBin(folder, '--save', '');
  expect(await ask('SAVE')).toContain(`is in use by process ${child.pid}`);
});

test('a file that another program has written is never overwritten', async () => {
  const { folder, path, ask, ended } = await startWithKey();
  await ask('SAVE');
  writeFileSync(path, 'theirs');
  expect(await ask('SAVE')).toContain('another program has written it');
  expect(readFileSync(path, 'utf8')).toBe('theirs');
  renameSync(path, join(folder, 'theirs'));
  await ask('SHUTDOWN');
  await ended;
  expect(await valueAfterRestart(folder)).toBe('"kept"');
});

test('a link stays a link, and a private file stays private', async () => {
  const folder = scratchFolder();
  const real = join(folder, 'real.rdb');
  writeFileSync(real, readFileSync(join(__dirname, '../rdb/fixtures/redis-6.0.rdb')), { mode: 0o600 });
  symlinkSync(real, join(folder, 'dump.rdb'));
  const { ask, ended } = await startBin(folder);
  await ask('SET k kept');
  await ask('SHUTDOWN');
  await ended;
  expect(lstatSync(join(folder, 'dump.rdb')).isSymbolicLink()).toBe(true);
  expect(statSync(real).mode & 0o777).toBe(0o600);
  expect(await valueAfterRestart(folder, '--dbfilename', 'real.rdb')).toBe('"kept"');
});

test('a client cannot move the file, even where protected settings are open to it', async () => {
  const { folder, ask } = await startWithKey('--enable-protected-configs', 'yes');
  const elsewhere = scratchFolder();
  await ask(`CONFIG SET dir ${elsewhere}`);
  await ask('CONFIG SET dbfilename other.rdb');
  expect(await ask('SAVE')).toBe('+OK');
  expect([readdirSync(folder), readdirSync(elsewhere)]).toEqual([['dump.rdb', 'dump.rdb.lock'], []]);
});

test('a server with no file counts saves and writes nothing', async () => {
  const { server, connection } = await startListening();
  const before = readdirSync('.');
  server.clock.freeze(5_000_000);
  expect(await connection.demand(['SAVE'])).toBe('+OK');
  expect(await connection.demand(['LASTSAVE'])).toBe('5000');
  expect(await connection.call(['SHUTDOWN', 'SAVE'])).toEqual({ type: '', text: '(connection closed)' });
  expect(readdirSync('.')).toEqual(before);
});
