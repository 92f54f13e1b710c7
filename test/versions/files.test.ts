import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { WireConnection } from '../../compat-suite/harness/wire';
import { createServer, type Options, type RedisDouble } from '../../src';
import { VERSIONS } from '../../src/profiles/versions';
import { dataset } from '../rdb/dataset';
import { describeData, fill } from '../rdb/describe';
import { emulate, has, hasRealServer, startRealRedis } from '../support/real-redis';
import { connectTo, scratchFolder, startBin } from '../support/stand-alone';

const fixture = (name: string) => join(__dirname, '../rdb/fixtures', `${name}.rdb`);

function loaded(file: string, emulate?: string, config?: Options['config']): RedisDouble {
  const server = createServer({ emulate, config });
  server.clock.freeze(Date.UTC(2025, 0));
  onTestFinished(() => server[Symbol.asyncDispose]());
  server.load(file);
  return server;
}

test.each(Object.keys(VERSIONS))('%s loads a file of Redis 6', (version) => {
  expect(loaded(fixture('redis-6.0'), version).dump()).toEqual(loaded(fixture('redis-6.0')).dump());
});

test.each([
  ['redis-6.2', 'redis-7.0', /function libraries, which redis-6.2 does not have/],
  ['redis-7.2', 'redis-8.0', /fields that expire, which needs Redis 7.4, at the key "hash:/],
  ['redis-7.4', 'redis-double-0.1-modules', /module type .* at the key/],
])('%s refuses the whole of the file of %s, and says why', (emulate, file, reason) => {
  using server = createServer({ emulate });
  server.seed({ kept: 'yes' });
  expect(() => server.load(fixture(file))).toThrow(reason);
  expect(server.dump()).toEqual({ kept: 'yes' });
});

test('an old version loads the file of a new one, but not its payload', async () => {
  const folder = scratchFolder();
  const { connection, ask } = await startBin(folder, '--emulate', 'redis-8.8');
  await fill(connection, dataset(6));
  await ask('SAVE');
  const file = join(folder, 'dump.rdb');
  const [old, recent] = ['redis-6.2', 'redis-8.8'].map((version) => loaded(file, version));
  expect(old.dump()).toEqual(recent.dump());
  const payload = ((await connection.call(['DUMP', 'stream'])) as { text: string }).text;
  expect(() => old.call('RESTORE', 'copy', 0, Buffer.from(payload, 'latin1'))).toThrow('payload version or checksum');
});

describe.skipIf(!hasRealServer)(`with a real ${emulate}`, () => {
  // Before Redis 7.2, a small set has no order to keep.
  const config = has('7.2') ? {} : { 'set-max-listpack-entries': 0 };
  const describeFile = async (folder: string) =>
    describeData(
      await WireConnection.open((await loaded(join(folder, 'dump.rdb'), 'redis-8.0', config).listen()).port),
    );

  test('a file goes there and back unchanged', async () => {
    const [written, rewritten] = [scratchFolder(), scratchFolder()];
    const { connection, ask } = await startBin(written, '--emulate', emulate);
    await fill(connection, dataset(has('7.4 valkey-9.0') ? 8 : has('7.0') ? 7 : 6));
    await ask('SAVE');
    cpSync(join(written, 'dump.rdb'), join(rewritten, 'dump.rdb'));
    const redis = await startRealRedis(['--sanitize-dump-payload', 'yes', '--dir', rewritten]);
    onTestFinished(redis.stop);
    await (await connectTo(redis.port)).demand(['SAVE']);
    expect(await describeFile(rewritten)).toEqual(await describeFile(written));
  });
});
