import { describe, expect, test } from 'vitest';
import { show, type Aggregate } from '../../compat-suite/harness/value';
import { besideRedis } from '../support/beside-redis';
import { hasRealRedis } from '../support/real-redis';
import { Chooser } from './chooser';
import { GENERATORS, observed } from './generators';

const SCRIPTS = Number(process.env.SCRIPTS ?? 300);
const SEED = Number(process.env.SEED ?? 1);

describe.skipIf(!hasRealRedis)('generated scripts give the same results on the mock and on Redis', () => {
  const servers = besideRedis();

  test.for([
    '-1',
    '-1.5',
    '2^31',
    '2^32 + 1',
    '2^63',
    '-2^63',
    '2^64',
    '1e30',
    '-1e30',
    '1/0',
    '-1/0',
    'math.abs(0/0)',
  ])("%s is cast as this machine's processor casts it", async (number) => {
    const uses = [
      'n',
      "string.format('%d %x %u %c', n, n, n, n)",
      "struct.pack('i8I4', n, n)",
      'cmsgpack.pack(n)',
      'bit.tobit(n)',
      "('abc'):sub(n)",
      "('abc'):byte(1, n)",
      "select(n, 'a', 'b')",
    ];
    for (const use of uses) {
      const command = ['EVAL', `local n = ${number} return ${use}`, '0'];
      expect.soft(show(await servers.mock.call(command)), use).toBe(show(await servers.real.call(command)));
    }
  });

  test.for(Object.entries(GENERATORS))('%s', { timeout: 60_000 + SCRIPTS * 20 }, async ([, generate]) => {
    for (let seed = SEED; seed < SEED + SCRIPTS; seed++) {
      const body = generate(new Chooser(seed));
      const command = ['EVAL', observed(body), '3', 'a', 'b', 'c', '1', '2', '3', '4', '5'];
      const [real, mock] = (await Promise.all([servers.real.call(command), servers.mock.call(command)])) as Aggregate[];
      const context = `SEED=${seed}\n${body}\n`;
      expect(real.type, context + show(real)).toBe('*');
      expect(mock.items?.map(show) ?? show(mock), context).toEqual(real.items.map(show));
    }
  });
});
