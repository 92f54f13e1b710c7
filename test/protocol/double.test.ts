import fc from 'fast-check';
import { Redis } from 'ioredis';
import { expect, test } from 'vitest';
import { formatDouble } from '../../src/protocol/double';
import { hasRealRedis, startRealRedis } from '../support/real-redis';

const anyFinite = fc.double({ noNaN: true, noDefaultInfinity: true });

test.each([
  [0, '0'],
  [-0, '-0'],
  [-1.5, '-1.5'],
  [0.1 + 0.2, '0.30000000000000004'],
  [1e-7, '1e-7'],
  [2 ** 62, '4611686018427387904'],
  [1e23, '99999999999999990000000'],
  [3.88e26, '3.88e+26'],
  [5e-324, '5e-324'],
  [Infinity, 'inf'],
  [-Infinity, '-inf'],
  [NaN, 'nan'],
])('%d prints as %s', (value, text) => {
  expect(formatDouble(value)).toBe(text);
});

test('every double reads back as itself', () => {
  fc.assert(
    fc.property(anyFinite, (value) => Object.is(Number(formatDouble(value)), value)),
    { seed: 1, numRuns: 5000 },
  );
});

test.skipIf(!hasRealRedis)('prints what Redis prints', async () => {
  const short = fc.tuple(fc.integer(), fc.integer({ min: -30, max: 30 })).map(([a, b]) => Number(`${a}e${b}`));
  const values = fc.sample(fc.oneof(anyFinite, short), { seed: 1, numRuns: 20_000 }).filter((value) => value !== 0);
  const server = await startRealRedis();
  const client = new Redis({ port: server.port, host: '127.0.0.1', protocol: 2 });
  try {
    await client.call('ZADD', ['z', ...values.flatMap((value, index) => [`${value}`, index])]);
    expect(values.map(formatDouble)).toEqual(await client.call('ZMSCORE', ['z', ...values.keys()]));
  } finally {
    client.disconnect();
    await server.stop();
  }
});
