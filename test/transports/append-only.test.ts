import { copyFileSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { AppendOnlyFolder } from '../../src/transports/append-only/folder';
import { dataset } from '../rdb/dataset';
import { describeData, fill } from '../rdb/describe';
import { hasRealRedis, startRealRedis } from '../support/real-redis';
import { connectTo, eventually, runBin, scratchFolder, startBin } from '../support/stand-alone';

const ON = ['--appendonly', 'yes'];
const fixture = (name: string) => join(__dirname, '../rdb/fixtures', name);

const spell = (...lines: string[]) =>
  lines
    .map((line) => line.split(' '))
    .map((args) => `*${args.length}\r\n${args.map((arg) => `$${arg.length}\r\n${arg}\r\n`).join('')}`)
    .join('');

function folderWithLog(log: string, manifest = 'file appendonly.aof.1.incr.aof seq 1 type i\n') {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'appendonlydir'));
  writeFileSync(join(folder, 'appendonlydir/appendonly.aof.manifest'), manifest);
  writeFileSync(join(folder, 'appendonlydir/appendonly.aof.1.incr.aof'), log);
  return folder;
}

async function stop({ child, ended }: Awaited<ReturnType<typeof startBin>>) {
  child.kill('SIGTERM');
  expect(await ended).toBe(0);
}

async function redisIn(folder: string, ...flags: string[]) {
  const redis = await startRealRedis(['--dir', folder, ...ON, '--appendfsync', 'always', ...flags]);
  onTestFinished(redis.stop);
  return { ...redis, connection: await connectTo(redis.port) };
}

/** Redis too starts a stream's consumers afresh when it reads a log, so it is compared with a Redis that has. */
const withoutTimes = (lines: string[]) => lines.map((line) => line.replace(/(\+stream \S+) .*/, '$1'));

describe.skipIf(!hasRealRedis)('with real Redis', () => {
  test('data goes to Redis in the same folder, and comes back with what Redis added', async () => {
    const folder = scratchFolder();
    const first = await startBin(folder, ...ON);
    await fill(first.connection, dataset(8));
    const original = await describeData(first.connection);
    await stop(first);

    const redis = await redisIn(folder);
    expect(await describeData(redis.connection)).toEqual(original);
    await redis.connection.demand(['SET', 'added', 'by Redis']);
    const extended = await describeData(redis.connection);
    await redis.stop();

    const second = await startBin(folder, ...ON);
    expect(await describeData(second.connection)).toEqual(extended);
    await second.ask('APPEND added !');
    await stop(second);
    expect(first.output.stderr + second.output.stderr).toBe('');
    expect(readdirSync(join(folder, 'appendonlydir'))).toHaveLength(2);
    expect(await (await redisIn(folder)).connection.demand(['GET', 'added'])).toBe('"by Redis!"');
  });

  test.each(['an incremental file', 'a base of commands'])('every type loads from %s', async (kind) => {
    const folder = scratchFolder();
    const redis = await redisIn(folder, '--aof-timestamp-enabled', 'yes', '--aof-use-rdb-preamble', 'no');
    await fill(redis.connection, dataset(8));
    if (kind === 'a base of commands') {
      await redis.connection.demand(['BGREWRITEAOF']);
      await eventually(async () =>
        expect(await redis.connection.demand(['INFO'])).toContain('aof_rewrite_in_progress:0'),
      );
    }
    await redis.stop();
    const [ours, theirs] = [await startBin(folder, ...ON), await redisIn(folder)];
    expect(withoutTimes(await describeData(ours.connection))).toEqual(
      withoutTimes(await describeData(theirs.connection)),
    );
    const streams = async ({ connection }) => {
      const [, keys] = (await connection.call(['SCAN', '0', 'COUNT', '1000', 'TYPE', 'stream'])).items;
      const names = keys.items.map(({ text }) => text).sort();
      const infos = await Promise.all(
        names.map((key) => connection.demand(['XINFO', 'STREAM', key, 'FULL', 'COUNT', '0'])),
      );
      return infos.map((info) => info.replace(/("(seen|active)-time",? )\d+/g, '$1'));
    };
    expect(await streams(ours)).toEqual(await streams(theirs));
    expect(await streams(ours)).not.toEqual([]);
  });
});

test('nothing expires until the whole log is read', async () => {
  const log = spell(
    ...['SET lifted 1 PXAT 1000', 'INCR lifted', 'PERSIST lifted', 'SET gone 1 PXAT 1000', 'INCR gone'],
    ...['HSET h f 1 g 1', 'HPEXPIREAT h 1000 FIELDS 2 f g', 'XADD s 1-1 f v', 'HPERSIST h FIELDS 1 f'],
    'SET relative 1 EX 1000',
  );
  const { ask } = await startBin(folderWithLog(log), ...ON);
  expect([await ask('GET lifted'), await ask('GET gone'), await ask('HLEN h')]).toEqual(['"2"', 'nil', '1']);
  expect(Number(await ask('TTL relative'))).toBeGreaterThan(900);
});

test('a transaction that is cut short is left out, with a line that says so', async () => {
  const folder = folderWithLog(spell('SET k whole', 'MULTI', 'SET k half', 'EXEC').slice(0, -4));
  const { ask, output } = await startBin(folder, ...ON, '--save', '');
  expect(await ask('GET k')).toBe('"whole"');
  expect(output.stderr).toMatch(/^redis-double: .*incr\.aof ends in the middle .*\n$/);
});

test.each([
  [spell('SET k v', 'NO.SUCH k'), undefined, /incr\.aof: its command "NO.SUCH" fails/],
  ['', 'file ../outside seq 1 type b\n', /manifest: line 1 /],
  ['', 'file missing.rdb seq 1 type b\n', /missing\.rdb: no such file/],
])('a folder that cannot be loaded is refused: %#', async (log, manifest, cause) => {
  const folder = folderWithLog(log, manifest);
  const { ended, output } = runBin(folder, ...ON, '--port', '0');
  expect([await ended, output.stderr]).toEqual([1, expect.stringMatching(cause)]);
  expect(readdirSync(folder)).toEqual(['appendonlydir']);
});

test("Redis 6's single log loads, with the commands after its RDB part", async () => {
  const folder = scratchFolder();
  const log = Buffer.concat([readFileSync(fixture('redis-6.0.rdb')), Buffer.from(spell('APPEND expiring er'))]);
  writeFileSync(join(folder, 'appendonly.aof'), log);
  expect(await (await startBin(folder, ...ON)).ask('GET expiring')).toBe('"sooner"');
});

test("a dump.rdb of 0.1's loads whole, and is in the folder at once", async () => {
  const [folder, other] = [scratchFolder(), scratchFolder()];
  for (const each of [folder, other]) copyFileSync(fixture('redis-double-0.1.rdb'), join(each, 'dump.rdb'));
  const first = await startBin(folder, ...ON);
  first.child.kill('SIGKILL');
  await first.ended;
  expect(readdirSync(join(folder, 'appendonlydir'))).toContain('appendonly.aof.manifest');
  const [again, plain] = [await startBin(folder, ...ON), await startBin(other)];
  expect(await describeData(again.connection)).toEqual(await describeData(plain.connection));
});

test.each([
  ['dump.rdb', '"soon"', /^appendonlydir\.\d+\.old$/],
  ['appendonlydir/appendonly.aof.1.incr.aof', '"logged"', /^dump\.rdb\.\d+\.old$/],
])('of unrelated data, the newer %s is loaded and the other is kept', async (newer, value, copy) => {
  const folder = folderWithLog(spell('SET expiring logged'));
  copyFileSync(fixture('redis-double-0.1.rdb'), join(folder, 'dump.rdb'));
  utimesSync(join(folder, newer), new Date(), Date.now() / 1000 + 5);
  const { ask, output } = await startBin(folder, ...ON);
  expect(await ask('GET expiring')).toBe(value);
  expect(output.stderr).toContain('is loaded, as it is newer');
  expect(readdirSync(folder)).toContainEqual(expect.stringMatching(copy));
});

test('turning the setting on and off loses nothing, and another file does not get the folder', async () => {
  const folder = scratchFolder();
  for (const [index, flags] of [ON, [], ON].entries()) {
    const server = await startBin(folder, ...flags);
    expect(await server.ask('INCR runs')).toBe(`${index + 1}`);
    await stop(server);
  }
  const { ended, output } = runBin(folder, ...ON, '--dbfilename', 'other.rdb', '--port', '0');
  expect([await ended, output.stderr]).toEqual([1, expect.stringContaining('holds the data of dump.rdb')]);
});

test('for a version before 7.0, a save replaces the single log', () => {
  const folder = scratchFolder();
  const log = new AppendOnlyFolder(join(folder, 'appendonlydir'), 'appendonly.aof', true);
  for (const text of ['first', 'second']) log.write([Buffer.from(text)], join(folder, 'dump.rdb'));
  expect(readdirSync(folder)).toEqual(['appendonly.aof']);
  expect(readFileSync(join(folder, 'appendonly.aof'), 'utf8')).toBe('second');
});

test('with the setting off, a newer log is not passed over in silence', async () => {
  const { output } = await startBin(folderWithLog(spell('SET k v')));
  await eventually(() => expect(output.stderr).toContain('is loaded only with --appendonly yes'));
});
