import { afterAll, describe, expect, test } from 'vitest';
import { probeModules } from '../test/support/real-modules';
import { has, hasRealServer, profile } from '../test/support/real-redis';
import { mockTarget } from './harness/mock-backend';
import { RealServers } from './harness/real-backend';
import { assertAsExpected, assertSame, runScenario } from './harness/compare';
import { departuresOf, readDepartures, withDepartures, writeDepartures } from './harness/departures';
import { listRecordedFiles, listScenarioFiles, loadScenarios, recordingPath } from './harness/files';
import { mergeTranscripts, readRecording, writeRecording, type Expectations } from './harness/recording';
import type { Scenario } from './harness/scenario';
import { UNMATCHED } from './harness/unmatched';

const RECORD = Boolean(process.env.RECORD);
const IS_DEFAULT = profile.name === 'redis-8.0';
const prefixes = (process.env.SCENARIOS ?? '').split(',');
const files = listScenarioFiles().filter((file) => prefixes.some((prefix) => file.startsWith(prefix)));

if (files.length === 0) throw new Error(`No scenario file starts with ${prefixes.join(' or ')}`);
if (RECORD && !hasRealServer) throw new Error('Recording needs a real server');
if (!hasRealServer) console.warn('No real server was found, so the mock is compared with replies recorded from one.');

const realServers = new RealServers();
afterAll(() => realServers.stop());

const canRunLive = await probeModules();

async function checkRecorded(scenario: Scenario, recording: Map<string, Expectations>): Promise<void> {
  const runReal = async () => {
    const real = await runScenario(scenario, realServers.target);
    if (RECORD) recording.set(scenario.name, mergeTranscripts(real));
    return real;
  };
  const runs = [canRunLive(scenario.needs ?? []) ? runReal() : undefined, runScenario(scenario, mockTarget)] as const;
  await Promise.allSettled(runs);
  const [real, mock] = await Promise.all(runs);
  const recorded = recording.get(scenario.name);
  if (real) assertSame(['Redis', real], ['the mock', mock]);
  if (!recorded) throw new Error('The scenario has no recording: run it with RECORD=1');
  assertAsExpected(['the recording', recorded], real ? ['Redis', real] : ['the mock', mock]);
}

/** Live, the recording is not looked at, so a new scenario need not be recorded from every version. */
async function checkOtherVersion(
  scenario: Scenario,
  usual: Expectations | undefined,
  departures: Map<string, Expectations>,
) {
  const real = hasRealServer ? await runScenario(scenario, realServers.target) : undefined;
  if (real && RECORD) departures.set(scenario.name, departuresOf(mergeTranscripts(real), usual));
  const mock = await runScenario(scenario, mockTarget);
  if (real) return assertSame([profile.name, real], ['the mock', mock]);
  const expected = withDepartures([...mock.values()][0], usual, departures.get(scenario.name));
  assertAsExpected(['the recording', expected], ['the mock', mock]);
}

describe.each(files)(
  `%s, against ${hasRealServer ? 'live' : 'recorded'} ${profile.name}`,
  { timeout: 300_000 },
  async (file) => {
    const scenarios = await loadScenarios(file);
    const names = scenarios.map(({ name }) => name);
    const recording = readRecording(recordingPath(file));
    const departures = readDepartures(profile.name, file);

    for (const scenario of scenarios) {
      const { name, needs = [], since } = scenario;
      const note = hasRealServer && !canRunLive(needs) ? ' (recorded, since this Redis lacks the module)' : '';
      if (!has(since) || (!IS_DEFAULT && needs.length > 0)) test.skip(name);
      else if (UNMATCHED[profile.name]?.[name]) test.skip(`${name} (${UNMATCHED[profile.name]![name]})`);
      else if (!IS_DEFAULT) test(name, () => checkOtherVersion(scenario, recording.get(name), departures));
      else test(name + note, () => checkRecorded(scenario, recording));
    }

    afterAll(() => {
      // A file may make fewer scenarios for another version than Redis 8.0's recording has.
      const recorded = IS_DEFAULT ? recording : departures;
      if (!RECORD) return expect(names, 'recorded scenarios').toEqual(expect.arrayContaining([...recorded.keys()]));
      if (!IS_DEFAULT)
        return writeDepartures(profile.name, file, new Map([...departures].filter(([name]) => names.includes(name))));
      const kept = names.filter((name) => recording.has(name));
      if (kept.length > 0)
        writeRecording(recordingPath(file), new Map(kept.map((name) => [name, recording.get(name)!])));
    });
  },
);

test('every recording has its scenario file', () => {
  expect(listScenarioFiles()).toEqual(expect.arrayContaining(listRecordedFiles()));
});
