import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Transcript } from './session';

/** For each step, its reply by variant; the empty name stands for every variant not named. */
export type Expectations = { label: string; replies: Map<string, string> }[];

const REPLY_LINE = /^((?:[a-z-]+\/[23] )*)= (.*)$/;
const LONGEST_REPLY = 600;

/** Cuts a text at each `## name` line. */
export function splitSections(text: string): [name: string, body: string][] {
  const [, ...parts] = text.split(/^## (.*)$/m);
  return parts.flatMap((name, i) => (i % 2 ? [] : [[name.trim(), parts[i + 1]] as [string, string]]));
}

function readReplies(label: string, lines: string[]): Expectations[number] {
  const replies = new Map<string, string>();
  for (const line of lines) {
    const [, variants, reply] = REPLY_LINE.exec(line)!;
    for (const variant of variants.trim().split(' ')) replies.set(variant, reply);
  }
  return { label, replies };
}

export function expectedTranscript(expectations: Expectations, variant: string): Transcript {
  return expectations.map(({ label, replies }) => [label, replies.get(variant) ?? replies.get('') ?? '(not given)']);
}

/** Replaces the tail of each long reply with a hash of the whole. */
export function abridge(transcript: Transcript): Transcript {
  return transcript.map(([label, reply]) => {
    if (reply.length <= LONGEST_REPLY) return [label, reply];
    return [label, `${reply.slice(0, 100)}... (sha1 ${createHash('sha1').update(reply).digest('hex')})`];
  });
}

export function readRecording(path: string): Map<string, Expectations> {
  const sections = existsSync(path) ? splitSections(readFileSync(path, 'utf8').replaceAll('\r\n', '\n')) : [];
  const readStep = (step: string) => {
    const [label, ...lines] = step.split('\n  ');
    return readReplies(label, lines);
  };
  const readSteps = (body: string) => body.split(/\n(?! {2})/).filter(Boolean);
  return new Map(sections.map(([name, body]) => [name, readSteps(body).map(readStep)]));
}

/** Joins the variants' transcripts, so that a reply that several share is written once. */
export function mergeTranscripts(transcripts: Map<string, Transcript>): Expectations {
  const abridged = [...transcripts].map(([variant, transcript]) => ({ variant, steps: abridge(transcript) }));
  return abridged[0].steps.map(([label], i) => ({
    label,
    replies: new Map(abridged.map(({ variant, steps }) => [variant, steps[i]?.[1]])),
  }));
}

function formatStep({ label, replies }: Expectations[number]): string {
  const groups = new Map<string, string[]>();
  for (const [variant, reply] of replies) groups.set(reply, [...(groups.get(reply) ?? []), variant]);
  const rank = (variants: string[]) => (variants.includes('') ? Infinity : variants.length);
  const lines = [...groups]
    .sort(([, a], [, b]) => rank(b) - rank(a))
    .map(([reply, variants], i) => `  ${i === 0 ? '' : `${variants.join(' ')} `}= ${reply}\n`);
  return `${label}\n${lines.join('')}`;
}

export function writeRecording(path: string, recording: Map<string, Expectations>, from = 'Redis 8.0'): void {
  const sections = [...recording].map(([name, steps]) => `\n## ${name}\n${steps.map(formatStep).join('')}`);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `# Recorded from ${from} by the compat suite. Do not edit.\n${sections.join('')}`);
}
