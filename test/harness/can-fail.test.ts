import { afterAll, afterEach, describe, expect, test, vi } from 'vitest';
import { ModuleSet } from '../../src/kernel/module-set';
import { chooseProfile } from '../../src/profiles/choose';
import { NULL_ARRAY, set, type Reply } from '../../src/protocol/reply';
import { emulate, hasRealRedis } from '../support/real-redis';
import { mockTarget } from '../../compat-suite/harness/mock-backend';
import { RealServers } from '../../compat-suite/harness/real-backend';
import { assertAsExpected, assertSame, runScenario } from '../../compat-suite/harness/compare';
import { loadScenarios, recordingPath } from '../../compat-suite/harness/files';
import { readRecording } from '../../compat-suite/harness/recording';

const FILE = 'script-syntax.redis';
const [lists, sets] = await loadScenarios(FILE);

function breakCommand(name: string, spoil: (reply: any) => Reply) {
  const command = ModuleSet.of(chooseProfile(emulate)).commands.named(name)!;
  const { run } = command;
  vi.spyOn(command, 'run').mockImplementation((client, args) => spoil(run(client, args)));
}

const realServers = new RealServers();
afterAll(() => realServers.stop());
afterEach(() => vi.restoreAllMocks());

const BREAKAGES = [
  { fault: 'a wrong count', scenario: lists, command: 'RPUSH', spoil: (length) => length + 1 },
  { fault: 'a string for an integer', scenario: lists, command: 'RPUSH', spoil: (length) => `${length}` },
  { fault: 'a wrong order', scenario: lists, command: 'LPOP', spoil: (items) => items.reverse() },
  { fault: 'a wrong byte', scenario: lists, command: 'RPOP', spoil: (item) => item && item.replace('\xff', '\xfe') },
  { fault: 'the wrong kind of null', scenario: lists, command: 'RPOP', spoil: (item) => item ?? NULL_ARRAY },
  {
    fault: 'a member lost from an unordered reply',
    scenario: sets,
    command: 'SMEMBERS',
    spoil: ({ items }) => set(items.slice(1)),
  },
  { fault: 'a short random reply', scenario: sets, command: 'SRANDMEMBER', spoil: (items) => items.slice(1) },
];

describe.each(BREAKAGES)('the suite fails on $fault', ({ scenario, command, spoil }) => {
  const naming = new RegExp(`the mock differs from .*\\nstep \\d+: ${command}`);

  async function runBroken() {
    breakCommand(command, spoil);
    return runScenario(scenario, mockTarget);
  }

  test('against the recording', async () => {
    const recorded = readRecording(recordingPath(FILE)).get(scenario.name)!;
    const mock = await runBroken();
    expect(() => assertAsExpected(['the recording', recorded], ['the mock', mock])).toThrow(naming);
  });

  test.skipIf(!hasRealRedis)('against live Redis', async () => {
    const [real, mock] = await Promise.all([runScenario(scenario, realServers.target), runBroken()]);
    expect(() => assertSame(['Redis', real], ['the mock', mock])).toThrow(naming);
  });
});
