import fc from 'fast-check';
import { describe, onTestFinished, test } from 'vitest';
import { mockTarget } from '../../compat-suite/harness/mock-backend';
import { RealServers } from '../../compat-suite/harness/real-backend';
import { probeModules } from '../support/real-modules';
import { has, hasRealServer } from '../support/real-redis';
import { FAMILIES } from './families';
import { loadModuleFamilies, type Family } from './module-families';
import { Player, spell, type Readers } from './player';
import { sequencesOf, type Sequence } from './sequences';

const COMMANDS = Number(process.env.COMMANDS ?? 40_000);
const SEED = Number(process.env.SEED ?? 1);
const USUAL_SEQUENCE_LENGTH = 65;

const canRunLive = await probeModules();
const prefixes = (process.env.FAMILIES ?? '').split(',');
const core = Object.entries(FAMILIES).map(([name, forms]): [string, Family] => [name, { forms, needs: [] }]);
const families = [...core, ...(await loadModuleFamilies())].filter(([name]) =>
  prefixes.some((prefix) => name.startsWith(prefix)),
);
const liveCount = families.filter(([, { needs }]) => canRunLive(needs)).length;
const numRuns = Math.ceil(COMMANDS / liveCount / USUAL_SEQUENCE_LENGTH);

if (families.length === 0) throw new Error(`No family starts with ${prefixes.join(' or ')}`);

async function openPlayers(readers?: Readers) {
  const servers = new RealServers();
  const targets = await Promise.all([servers.target(), mockTarget()]);
  onTestFinished(async () => {
    await Promise.all(targets.map((target) => target.release()));
    await servers.stop();
  });
  return Promise.all(targets.map((target) => Player.open(target, readers)));
}

function asScenario({ protocol, settings, calls }: Sequence): string {
  const lines = calls.map(({ args, waits }, i) => (waits ? `w${i}> ${spell(args)} @blocks` : spell(args)));
  return [`@only(resp${protocol})`, spell(['CONFIG', 'SET', ...settings]), ...lines].join('\n');
}

describe.skipIf(!hasRealServer)('random commands get the same answers from the mock and from Redis', () => {
  test.for(families)('%s', { timeout: 120_000 + COMMANDS }, async ([, family], { annotate, skip }) => {
    skip(!canRunLive(family.needs), `This Redis lacks ${family.needs.join(' or ')}`);
    skip(!has(family.since), `It came with ${family.since}`);
    const players = await openPlayers(family.readers);
    let commands = 0;
    const agrees = fc.asyncProperty(sequencesOf(family.forms, family), async (sequence) => {
      const [real, mock] = await Promise.all(players.map((player) => player.play(sequence)));
      const at = real.findIndex(([, reply], i) => reply !== mock[i][1]);
      commands += sequence.calls.length;
      if (at >= 0) throw new Error(`${real[at][0]}\n  Redis:    ${real[at][1]}\n  the mock: ${mock[at][1]}`);
    });
    const { failed, counterexample, errorInstance } = await fc.check(agrees, { seed: SEED, numRuns });
    if (failed) throw new Error(`With SEED=${SEED}, after\n${asScenario(counterexample![0])}\n\n${errorInstance}`);
    await annotate(`${commands} commands`);
  });
});
