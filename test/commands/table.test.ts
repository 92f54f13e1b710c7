import { describe, expect, test } from 'vitest';
import { isScalar, show } from '../../compat-suite/harness/value';
import { works } from '../../scripts/reference';
import { createServer } from '../../src';
import { ModuleSet } from '../../src/kernel/module-set';
import { REDIS_8_0 } from '../../src/profiles/redis-8.0';
import { besideRedis } from '../support/beside-redis';
import { hasRealServer } from '../support/real-redis';

const modules = ModuleSet.of(REDIS_8_0);
const core = modules.commands.all().filter((command) => modules.groupOf(command) !== 'module');

const OF_MODULE = /^v|\./i;

/** A line for each command and subcommand. The prose that Redis adds to some key specs is left out. */
function linesOf(commands) {
  return commands.flatMap(({ items }) => [
    items
      .slice(0, 9)
      .map(show)
      .join(' ')
      .replace(/"notes": "(?:[^"\\]|\\.)*", /g, ''),
    // Redis 6.2 has no subcommands.
    ...(!items[9] || isScalar(items[9]) ? [] : linesOf(items[9].items)),
  ]);
}

test('the commands that do not work are those that need a second real process', () => {
  expect(core.length).toBe(253);
  const refused = core.filter((command) => !works(command)).map(({ name }) => name);
  expect(refused.sort()).toEqual(['failover', 'migrate', 'psync', 'replconf', 'sync']);
});

test('what is listed as working is never refused as unsupported, on a lone server or in a cluster', () => {
  const listed = modules.commands
    .every()
    .filter(({ definition }) => definition.run && !definition.unsupported && !definition.limitation);
  const refused = [false, true].flatMap((cluster) =>
    listed.flatMap(({ name, definition: { arity } }) => {
      using server = createServer({ cluster });
      const words = name.split('|');
      try {
        server.call(...words, ...Array(Math.abs(arity) - words.length).fill('1'));
      } catch (error: any) {
        if (error.message.includes('redis-double')) return [`${name}: ${error.message}`];
      }
      return [];
    }),
  );
  expect(refused).toEqual([]);
});

describe.skipIf(!hasRealServer)('beside real Redis', () => {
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
