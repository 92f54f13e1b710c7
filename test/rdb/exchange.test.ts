import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { Aggregate, Scalar } from '../../compat-suite/harness/value';
import type { WireConnection } from '../../compat-suite/harness/wire';
import { startListening } from '../support/listening';
import { has, hasRealRedis, hasRealServer, profile, startRealRedis } from '../support/real-redis';
import { connectTo, scratchFolder, startBin } from '../support/stand-alone';
import { dataset } from './dataset';
import { describeData, fill } from './describe';

/** It checks every structure that it loads, down to each element. */
async function strictRedis(...flags: string[]) {
  const redis = await startRealRedis(['--sanitize-dump-payload', 'yes', ...flags]);
  onTestFinished(redis.stop);
  return connectTo(redis.port);
}

const text = async (connection: WireConnection, ...args: string[]) => ((await connection.call(args)) as Scalar).text;

async function copyByPayloads(from: WireConnection, to: WireConnection) {
  await to.demand(['FLUSHALL']);
  await to.demand(['FUNCTION', 'RESTORE', await text(from, 'FUNCTION', 'DUMP'), 'FLUSH']);
  for (const db of ['15', '0']) {
    for (const side of [from, to]) await side.demand(['SELECT', db]);
    for (const { text: key } of ((await from.call(['KEYS', '*'])) as Aggregate).items as Scalar[]) {
      const expiry = (await text(from, 'PEXPIRETIME', key)).replace('-1', '0');
      await to.demand(['RESTORE', key, expiry, await text(from, 'DUMP', key), 'ABSTTL']);
    }
  }
}

describe.skipIf(!hasRealRedis)('with real Redis', () => {
  test('a file of every type goes there and back unchanged', async () => {
    const folder = scratchFolder();
    const first = await startBin(folder);
    await fill(first.connection, dataset(8));
    const original = await describeData(first.connection);
    first.child.kill('SIGTERM');
    expect(await first.ended).toBe(0);

    const redis = await strictRedis('--dir', folder);
    expect(await describeData(redis)).toEqual(original);
    await redis.demand(['SAVE']);
    expect(await describeData((await startBin(folder)).connection)).toEqual(original);
  });

  test('payloads of every type go there and back unchanged', async () => {
    const [{ connection }, redis] = [await startListening(), await strictRedis()];
    await fill(connection, dataset(8));
    const original = await describeData(connection);
    await copyByPayloads(connection, redis);
    expect(await describeData(redis)).toEqual(original);
    await copyByPayloads(redis, connection);
    expect(await describeData(connection)).toEqual(original);
  });
});

describe.skipIf(!hasRealServer)(`with a real ${profile.name}`, () => {
  test('strings and small collections have the very same payloads', async () => {
    const [{ connection }, redis] = [await startListening(profile), await strictRedis()];
    const word = fc.oneof(
      fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n }).map(String),
      fc.integer().map(String),
      fc.lorem({ maxCount: 3 }),
    );
    const words = fc.array(word, { minLength: 1, maxLength: 20 });
    const command = fc.oneof(
      fc
        .string({ unit: fc.constantFrom('a', 'b', 'a'.repeat(30)), maxLength: 60, size: 'max' })
        .map((value) => ['SET', 'k', value]),
      fc.lorem({ maxCount: 300 }).map((value) => ['SET', 'k', value]),
      word.map((value) => ['SET', 'k', value]),
      words.map((values) => ['RPUSH', 'k', ...values]),
      // Before Redis 7.2, a set with a word in it is a hash table, whose order is random.
      words.map((values) => ['SADD', 'k', ...(has('7.2') ? values : values.map(({ length }) => `${length ** 5}`))]),
      words.map((values) => ['HSET', 'k', ...values.flatMap((value) => [value, value])]),
      words.map((values) => ['ZADD', 'k', ...values.flatMap((value) => [`${value.length / 4}`, value])]),
      words.map((values) => ['XADD', 'k', '5-1', ...values, ...values]),
    );
    const property = fc.asyncProperty(command, async (args) => {
      const commands = [['DEL', 'k'], args, ['DUMP', 'k']];
      expect(await connection.pipeline(commands)).toEqual(await redis.pipeline(commands));
    });
    await fc.assert(property, { seed: 6, numRuns: 1000 });
  });
});
