// Another version's recording holds only the steps that Redis 8.0 answers differently, or does not have.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readRecording, writeRecording, type Expectations } from './recording';
import type { Transcript } from './session';

const pathOf = (version: string, file: string): string => join(__dirname, '../departures', version, `${file}.txt`);

/** Tells apart the steps of one label, so that a step keeps its name when others are added. */
function namer(): (label: string) => string {
  const counts = new Map<string, number>();
  return (label) => {
    const count = (counts.get(label) ?? 0) + 1;
    counts.set(label, count);
    return count === 1 ? label : `${label} (#${count})`;
  };
}

function named(steps: Expectations): Map<string, Expectations[number]['replies']> {
  const name = namer();
  return new Map(steps.map(({ label, replies }) => [name(label), replies]));
}

export const readDepartures = (version: string, file: string) => readRecording(pathOf(version, file));

export function writeDepartures(version: string, file: string, departures: Map<string, Expectations>): void {
  const kept = new Map([...departures].filter(([, steps]) => steps.length > 0));
  if (kept.size > 0) writeRecording(pathOf(version, file), kept, `${version}, where it differs from Redis 8.0,`);
  else rmSync(pathOf(version, file), { force: true });
}

export function departuresOf(steps: Expectations, usual: Expectations = []): Expectations {
  const before = named(usual);
  const isUsual = (label: string, variant: string, reply: string) =>
    reply === (before.get(label)?.get(variant) ?? before.get(label)?.get(''));
  return [...named(steps)]
    .filter(([label, replies]) => [...replies].some(([variant, reply]) => !isUsual(label, variant, reply)))
    .map(([label, replies]) => ({ label, replies }));
}

/** What a version is expected to answer to the steps of a transcript. */
export function withDepartures(run: Transcript, usual: Expectations = [], departures: Expectations = []): Expectations {
  const known = new Map([...named(usual), ...departures.map(({ label, replies }) => [label, replies] as const)]);
  const name = namer();
  return run.map(([label]) => ({ label, replies: known.get(name(label)) ?? new Map() }));
}
