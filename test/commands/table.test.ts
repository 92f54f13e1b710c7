import { describe, expect, test } from 'vitest';
import { isScalar, show } from '../../compat-suite/harness/value';
import { commandTable } from '../../src/profiles/redis-8.0';
import { besideRedis } from '../support/beside-redis';
import { hasRealRedis } from '../support/real-redis';

const core = commandTable.all().filter(({ family }) => family !== 'json' && family !== 'bloom');

const OF_MODULE = /^v|\./i;

/** A line for each command and subcommand. The prose that Redis adds to some key specs is left out. */
function linesOf(commands) {
  return commands.flatMap(({ items }) => [
    items
      .slice(0, 9)
      .map(show)
      .join(' ')
      .replace(/"notes": "(?:[^"\\]|\\.)*", /g, ''),
    ...(isScalar(items[9]) ? [] : linesOf(items[9].items)),
  ]);
}

test('at least 243 commands work', () => {
  expect(core.length).toBe(253);
  expect(core.filter(({ definition }) => !definition.unsupported).length).toBeGreaterThanOrEqual(243);
});

describe.skipIf(!hasRealRedis)('beside real Redis', () => {
  const to = besideRedis();

  test('COMMAND describes the same commands in the same way', async () => {
    const [mock, real] = await Promise.all(
      [to.mock, to.real].map(async (connection) => {
        const { items } = (await connection.call(['COMMAND'])) as any;
        return linesOf(items.filter(({ items: [name] }) => !OF_MODULE.test(name.text))).sort();
      }),
    );
    expect(mock).toEqual(real);
  });
});
