import { describe, expect, test } from 'vitest';
import { inPairs, show } from '../../compat-suite/harness/value';
import { createServer } from '../../src/index';
import { Server } from '../../src/kernel/server';
import { REDIS_8_0 } from '../../src/profiles/redis-8.0';
import { besideRedis } from '../support/beside-redis';
import { probeModules } from '../support/real-modules';
import { has, hasRealServer, profile } from '../support/real-redis';

/** What the real server was started with. */
const GIVEN = ['port', 'bind', 'dir', 'save'];
/** A real server would act on these, or asks its host about them. */
const RISKY =
  /^(port|bind|tls-|appendonly|activedefrag|oom-score-adj$|locale|maxclients|maxmemory$|watchdog|.*timeout$)/;
/** Redis 6.2 lets a client set these, and the mock never does. */
const MOVES_FILE = /^(dir|dbfilename)$/;
/** The mock refuses to switch it on, as docs/valkey.md says. */
const UNSUPPORTED = 'import-mode';
const VALUES = [
  '',
  'bogus!',
  'YES',
  'no',
  '0',
  '1',
  '-1',
  '01',
  '101',
  '2mb',
  '65536',
  '2147483648',
  // Redis 6.2 does not notice that this overflows.
  ...(has('7.0') ? ['9223372036854775808'] : []),
];

const canRunLive = await probeModules();
const MODULE_OF_PREFIX = { bf: 'bf', cf: 'bf', search: 'search', ts: 'timeseries' } as const;

/** A module's settings are compared only with a Redis that has the module. */
const isComparable = (name: string) =>
  Object.entries(MODULE_OF_PREFIX).every(([prefix, module]) => !name.startsWith(`${prefix}-`) || canRunLive([module]));

describe.skipIf(!hasRealServer)('beside real Redis', () => {
  const to = besideRedis();

  test('the settings and their defaults are the same', async () => {
    const [mock, real] = await Promise.all(
      [to.mock, to.real].map(async (connection) => {
        const { items } = (await connection.call(['CONFIG', 'GET', '*'])) as any;
        const pairs = inPairs(items)
          .map((pair: any) => pair.map(({ text }) => text))
          .filter(([name]) => isComparable(name));
        return Object.fromEntries(pairs.map(([name, value]) => [name, GIVEN.includes(name) ? 'given' : value]));
      }),
    );
    expect(mock).toEqual(real);
  });

  test('each setting takes, shows and refuses the same values', async () => {
    const commands = [...new Server(profile).modules.settings.all().keys()]
      .filter(
        (name) =>
          !RISKY.test(name) && name !== UNSUPPORTED && (has('7.0') || !MOVES_FILE.test(name)) && isComparable(name),
      )
      .flatMap((name) =>
        VALUES.flatMap((value) => [
          ['CONFIG', 'SET', name, value],
          ...(name === 'dir' ? [] : [['CONFIG', 'GET', name]]),
        ]),
      );
    const [mock, real] = await Promise.all(
      [to.mock, to.real].map(async (connection) => {
        await connection.call(['CONFIG', 'SET', 'save', '']);
        return (await connection.pipeline(commands)).map((reply, i) => `${commands[i].join(' ')}: ${show(reply)}`);
      }),
    );
    expect(mock).toEqual(real);
  });
});

test('what is given at start-up outlasts a reset', () => {
  const server = new Server(REDIS_8_0);
  server.settings.start('DATABASES', '2');
  server.settings.start('requirepass', 'secret');
  server.turn(() => server.reset());
  expect(server.databases).toHaveLength(2);
  expect(server.requiresAuthentication).toBe(true);
});

test.each([
  ['nope', '1', /Bad directive/],
  ['databases', '0', /between 1 and/],
  ['databases', '2000000000', /redis-double supports at most/],
  ['dbfilename', '../dump.rdb', /can't be a path/],
])('%s %s is refused at start-up', (name, value, message) => {
  expect(() => new Server(REDIS_8_0).settings.start(name, value)).toThrow(message);
});

test('a running server refuses to change its port', () => {
  expect(() => createServer().call('CONFIG', 'SET', 'port', 1)).toThrow(/redis-double/);
});
