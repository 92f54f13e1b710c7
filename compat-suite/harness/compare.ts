import type { Backend } from './backends';
import { abridge, expectedTranscript, type Expectations } from './recording';
import type { Scenario } from './scenario';
import { Session, type Transcript, type Variant } from './session';

export type Transcripts = Map<string, Transcript>;

const TIME_LIMIT_MS = 15_000;
const LARGE_TIME_LIMIT_MS = 90_000;
const LISTED_DIFFERENCES = 12;

async function runVariant(scenario: Scenario, variant: Variant, backend: Backend): Promise<Transcript> {
  const target = await backend(scenario.topology);
  const session = new Session(target, variant);
  let timer: NodeJS.Timeout | undefined;
  const timeout = new Promise((_, reject) => {
    const limit = scenario.isLarge ? LARGE_TIME_LIMIT_MS : TIME_LIMIT_MS;
    timer = setTimeout(() => reject(new Error('No reply came')), limit);
  });
  try {
    await Promise.race([scenario.run(session), timeout]);
    if (session.transcript.length === 0) throw new Error('The scenario compares nothing');
    return session.transcript;
  } catch (cause) {
    const last = session.transcript.at(-1)?.join(' = ') ?? 'the start';
    throw new Error(`${variant.name} on ${target.name} stopped after ${last}: ${cause}`, { cause });
  } finally {
    clearTimeout(timer);
    await session.close();
    await target.release();
  }
}

/** Runs each variant on an empty server of its own. */
export async function runScenario(scenario: Scenario, backend: Backend): Promise<Transcripts> {
  const runs: Promise<Transcript>[] = [];
  for (const variant of scenario.variants) {
    runs.push(runVariant(scenario, variant, backend));
    if (scenario.isLarge || scenario.topology) await runs.at(-1);
  }
  await Promise.allSettled(runs);
  return new Map((await Promise.all(runs)).map((transcript, i) => [scenario.variants[i].name, transcript]));
}

/** Throws if any step differs, naming the steps. Each side is a name and its transcripts. */
export function assertSame(
  [expectedName, expected]: [string, Transcripts],
  [actualName, actual]: [string, Transcripts],
): void {
  const differences = new Map<string, string[]>();
  for (const [variant, wanted] of expected) {
    const got = actual.get(variant)!;
    for (let i = 0; i < Math.max(wanted.length, got.length); i++) {
      const [label = '(no such step)', reply = ''] = wanted[i] ?? [];
      const [gotLabel = '(no such step)', gotReply = ''] = got[i] ?? [];
      if (label === gotLabel && reply === gotReply) continue;
      const gotText = label === gotLabel ? gotReply : `${gotLabel} = ${gotReply}`;
      const text = `step ${i + 1}: ${label}\n  ${expectedName}: ${reply}\n  ${actualName}: ${gotText}`;
      differences.set(text, [...(differences.get(text) ?? []), variant]);
    }
  }
  if (differences.size === 0) return;
  const listed = [...differences]
    .slice(0, LISTED_DIFFERENCES)
    .map(([text, names]) => `${text}\n  (${names.join(' ')})`);
  throw new Error(`${actualName} differs from ${expectedName}\n${listed.join('\n')}`);
}

export function assertAsExpected(
  [expectedName, expectations]: [string, Expectations],
  [actualName, actual]: [string, Transcripts],
): void {
  const each = (make: (variant: string) => Transcript) =>
    new Map([...actual.keys()].map((variant) => [variant, abridge(make(variant))]));
  assertSame(
    [expectedName, each((variant) => expectedTranscript(expectations, variant))],
    [actualName, each((variant) => actual.get(variant)!)],
  );
}
