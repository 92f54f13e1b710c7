import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { splitSections } from './recording';
import type { Scenario } from './scenario';
import { commands } from './script';

const SCENARIOS = join(__dirname, '../scenarios');
const RECORDINGS = join(__dirname, '../recordings');

function listFiles(folder: string, ending: RegExp): string[] {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return paths
    .filter((path) => ending.test(path))
    .map((path) => path.replaceAll('\\', '/'))
    .sort();
}

export const listScenarioFiles = (): string[] => listFiles(SCENARIOS, /\.(redis|ts)$/);

/** The scenario files that have a recording, whether or not they still exist. */
export const listRecordedFiles = (): string[] => listFiles(RECORDINGS, /\.txt$/).map((path) => path.slice(0, -4));

export const recordingPath = (file: string): string => join(RECORDINGS, `${file}.txt`);

export async function loadScenarios(file: string): Promise<Scenario[]> {
  const path = join(SCENARIOS, file);
  const scenarios: Scenario[] = file.endsWith('.ts')
    ? (await import(path)).default
    : splitSections(readFileSync(path, 'utf8')).map(([name, script]) => commands(name, script));
  if (scenarios.length === 0) throw new Error(`${file} has no scenario`);
  const names = new Set<string>();
  for (const { name, variants } of scenarios) {
    if (names.has(name)) throw new Error(`${file} has two scenarios named "${name}"`);
    if (variants.length === 0) throw new Error(`No client can run "${name}" in ${file}`);
    names.add(name);
  }
  return scenarios;
}
