import { afterAll, describe, expect, test } from 'vitest';
import { probeModules } from '../test/support/real-modules';
import { hasRealRedis } from '../test/support/real-redis';
import { mockTarget } from './harness/mock-backend';
import { RealServers } from './harness/real-backend';
import { assertAsExpected, assertSame, runScenario } from './harness/compare';
import { listRecordedFiles, listScenarioFiles, loadScenarios, recordingPath } from './harness/files';
import { mergeTranscripts, readRecording, writeRecording, type Expectations } from './harness/recording';
import type { Scenario } from './harness/scenario';

const RECORD = Boolean(process.env.RECORD);
const prefixes = (process.env.SCENARIOS ?? '').split(',');
const files = listScenarioFiles().filter((file) => prefixes.some((prefix) => file.startsWith(prefix)));

if (files.length === 0) throw new Error(`No scenario file starts with ${prefixes.join(' or ')}`);
if (RECORD && !hasRealRedis) throw new Error('Recording needs Redis 8.0');
if (!hasRealRedis) console.warn('No Redis 8.0 was found, so the mock is compared with replies recorded from one.');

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

async function checkDocumented(scenario: Scenario, replies: Expectations): Promise<void> {
  const variants = scenario.variants.filter(({ client }) => client === 'wire');
  const mock = await runScenario({ ...scenario, variants }, mockTarget);
  assertAsExpected(['the documentation', replies], ['the mock', mock]);
}

async function checkLive(scenario: Scenario): Promise<void> {
  const real = await runScenario(scenario, realServers.target);
  assertSame(['Redis', real], ['the mock', await runScenario(scenario, mockTarget)]);
}

describe.each(files)(`%s, against ${hasRealRedis ? 'live' : 'recorded'} Redis`, { timeout: 300_000 }, async (file) => {
  const scenarios = await loadScenarios(file);
  const names = scenarios.filter(({ documented }) => !documented).map(({ name }) => name);
  const recording = readRecording(recordingPath(file));

  for (const scenario of scenarios) {
    const { name, needs = [], documented } = scenario;
    const note = hasRealRedis && !canRunLive(needs) ? ' (recorded, since this Redis lacks the module)' : '';
    if (!documented) test(name + note, () => checkRecorded(scenario, recording));
    else if (canRunLive(needs)) test(name, () => checkLive(scenario));
    else test(`${name} (replies taken from the documentation)`, () => checkDocumented(scenario, documented));
  }

  afterAll(() => {
    if (!RECORD) return expect(names, 'recorded scenarios').toEqual(expect.arrayContaining([...recording.keys()]));
    const kept = names.filter((name) => recording.has(name));
    if (kept.length > 0) writeRecording(recordingPath(file), new Map(kept.map((name) => [name, recording.get(name)!])));
  });
});

test('every recording has its scenario file', () => {
  expect(listScenarioFiles()).toEqual(expect.arrayContaining(listRecordedFiles()));
});
