import { isUtf8 } from 'node:buffer';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromText, toBuffer } from '../../src/protocol/bytes';
import type { Protocol } from '../../src/protocol/reply';
import { inPairs, isScalar, type Value } from './value';
import type { WireConnection } from './wire';

/** A reply as JSON. docs/compat-suite.md gives the format. */
type Recorded = any;

interface Step {
  cmd: (string | number | { hex: string })[];
  compare?: string;
  resp2?: Recorded;
  resp3?: Recorded;
}

export interface Case {
  name: string;
  steps: Step[];
}

const FOLDER = join(__dirname, '../cases');
const TAGS: Record<string, string> = { '+': 'status', '-': 'error', ',': 'double', '(': 'integer' };
const NUMBER = /-?\d+(?:\.\d+)?(?:e[-+]?\d+)?/gi;

const pathOf = (file: string, ending: string) => join(FOLDER, `${file}.${ending}`);
const readLines = (path: string) => readFileSync(path, 'utf8').split(/\r?\n/).filter(Boolean);

export const listCaseFiles = (): string[] =>
  readdirSync(FOLDER).flatMap((name) => (name.endsWith('.jsonl') ? name.slice(0, -'.jsonl'.length) : []));

export const readCases = (file: string): Case[] => readLines(pathOf(file, 'jsonl')).map((line) => JSON.parse(line));

export const writeCases = (file: string, cases: Case[]): void =>
  writeFileSync(pathOf(file, 'jsonl'), cases.map((one) => `${JSON.stringify(one)}\n`).join(''));

/** The RDB file that a file's cases start from, if they do not start from an empty server. */
export const dataOf = (file: string): string | undefined => [pathOf(file, 'rdb')].find(existsSync);

/** The reason for each case that the mock is known to fail. */
export function readMisses(file: string): Map<string, string> {
  const path = pathOf(file, 'misses');
  const misses = new Map<string, string>();
  let reason = '';
  for (const line of existsSync(path) ? readLines(path) : []) {
    if (line.startsWith('# ')) reason = line.slice(2);
    else if (reason) misses.set(line, reason);
    else throw new Error(`${file}.misses gives no reason for ${line}`);
  }
  return misses;
}

function asRecorded(value: Value): Recorded {
  if (!isScalar(value)) {
    const items = value.items.map(asRecorded);
    return value.type === '%' ? { map: inPairs(items) } : value.type === '~' ? { set: items } : items;
  }
  const { type, text } = value;
  const bytes = toBuffer(text);
  if (type === '') return /^(nil|nil-array|null)$/.test(text) ? null : { broken: text };
  if (type === '#') return text === 't';
  if (type === ':') return Number.isSafeInteger(+text) ? +text : { integer: text };
  if (type in TAGS) return { [TAGS[type]]: bytes.toString() };
  return isUtf8(bytes) ? bytes.toString() : { hex: bytes.toString('hex') };
}

export async function play(connection: WireConnection, { steps }: Case): Promise<Recorded[]> {
  const asBytes = (arg: Step['cmd'][number]) =>
    typeof arg === 'object' ? Buffer.from(arg.hex, 'hex').toString('latin1') : fromText(`${arg}`);
  const replies: Recorded[] = [];
  for (const { cmd } of steps) replies.push(asRecorded(await connection.call(cmd.map(asBytes))));
  return replies;
}

function areNear(expected: string, actual: string): boolean {
  const numbers = actual.match(NUMBER)!;
  const isNear = (number: string, i: number) =>
    Math.abs(+number - +numbers[i]) <= 1e-6 * Math.max(1, Math.abs(+number));
  return expected.replace(NUMBER, '0') === actual.replace(NUMBER, '0') && (expected.match(NUMBER) ?? []).every(isNear);
}

function areSame(expected: Recorded, actual: Recorded, how: string, isUnordered = how.includes('unordered')): boolean {
  if (typeof expected === 'string' && typeof actual === 'string' && how.includes('approx')) {
    return areNear(expected, actual);
  }
  if (!expected || !actual || typeof expected !== 'object' || typeof actual !== 'object') return expected === actual;
  if (!Array.isArray(expected)) {
    const [tag] = Object.keys(expected);
    return tag in actual && areSame(expected[tag], actual[tag], how, tag === 'map' || tag === 'set' || isUnordered);
  }
  if (!Array.isArray(actual) || expected.length !== actual.length) return false;
  if (!isUnordered) return expected.every((item, i) => areSame(item, actual[i], how));
  const unmatched = [...actual];
  return expected.every((item) => {
    const at = unmatched.findIndex((other) => areSame(item, other, how));
    return at >= 0 && unmatched.splice(at, 1);
  });
}

/** Describes the first step whose reply is not the recorded one. */
export function firstDifference({ steps }: Case, protocol: Protocol, replies: Recorded[]): string | undefined {
  for (const [i, step] of steps.entries()) {
    const { cmd, compare = '' } = step;
    const expected = protocol === 3 && 'resp3' in step ? step.resp3 : step.resp2;
    if (compare === 'none' ? !expected?.error === !replies[i]?.error : areSame(expected, replies[i], compare)) continue;
    const [command, wanted, got] = [cmd, expected, replies[i]].map((part) => JSON.stringify(part)?.slice(0, 600));
    return `RESP${protocol}, step ${i + 1}: ${command}\n  recorded: ${wanted}\n  received: ${got}`;
  }
  return undefined;
}

/** The same commands with these replies. */
export function withReplies(one: Case, resp2: Recorded[], resp3: Recorded[]): Case {
  const steps = one.steps.map(({ cmd, compare }, i) => {
    const isAlike = JSON.stringify(resp2[i]) === JSON.stringify(resp3[i]);
    return { cmd, compare, resp2: resp2[i], ...(isAlike ? {} : { resp3: resp3[i] }) };
  });
  return { ...one, steps };
}
