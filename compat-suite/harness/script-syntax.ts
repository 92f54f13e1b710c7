import { fromText } from '../../src/protocol/bytes';
import { splitWords } from '../../src/protocol/inline';
import type { Bytes } from '../../src/protocol/reply';
import { has, isOneOf } from '../../test/support/real-redis';
import { LOOSERS, unordered, type Looser } from './looser';

const DIRECTIVES = [
  'blocks',
  'reply',
  'silent',
  'sleep',
  'close',
  'save',
  'only',
  'needs',
  'since',
  'unordered-before',
  'except',
  'unordered-in',
] as const;
type Directive = (typeof DIRECTIVES)[number];

export interface Step {
  /** The line as written. */
  label: string;
  connection: string;
  words: Bytes[];
  directives: Map<Directive, string>;
  loosers: Looser[];
}

// An optional `name>`, the command, and then whatever starts with an unquoted `@word`.
const LINE = /^(?:(\w+)>\s*)?((?:"(?:[^"\\]|\\[^])*"|'(?:[^'\\]|\\[^])*'|[^"'])*?)(?:(?<!\S)(@[a-z][^]*))?$/;

function readStep(label: string, [, connection = 'a', command, marks]: RegExpExecArray): Step {
  const words = splitWords(fromText(command));
  if (!words) throw new Error(`A closing quote must end its word: ${label}`);
  // Marks for other versions stay out of the label, which the recording of Redis 8.0 has.
  const shown = label.replace(/ @(since|except|unordered-before|unordered-in)\([^)]*\)/g, '');
  const step: Step = { label: shown, connection, words, directives: new Map(), loosers: [] };
  for (const mark of marks?.split(/\s+(?=@[a-z])/) ?? []) {
    const [, name, argument = ''] = /^@([a-z-]+)(?:\((.*)\))?$/.exec(mark) ?? [];
    const makeLooser = LOOSERS.get(name);
    if (makeLooser) step.loosers.push(makeLooser(argument));
    else if (DIRECTIVES.includes(name as Directive)) step.directives.set(name as Directive, argument);
    else throw new Error(`Unknown mark ${mark} (quote it to send it): ${label}`);
  }
  if (!has(step.directives.get('unordered-before')) || isOneOf(step.directives.get('unordered-in')))
    step.loosers.push(unordered());
  return step;
}

export function parseScript(script: string): Step[] {
  const steps: Step[] = [];
  let open = '';
  for (const line of script.split(/\r?\n/)) {
    const text = open ? `${open}\n${line}` : line.trim();
    if (text === '' || text.startsWith('#')) continue;
    // Only an open quote keeps a line from matching, and it goes on to the next.
    const match = LINE.exec(text);
    open = match ? '' : text;
    if (match) steps.push(readStep(text.replace(/\s*\n\s*/g, ' '), match));
  }
  if (open) throw new Error(`A quote is never closed: ${open}`);
  return steps;
}

/** Fills in `{{1..3}}` (a word for each number), `{{x*3}}` (xxx) and `{{name}}` (a saved reply). */
export function expand(words: Bytes[], saved: Map<string, Bytes>): Bytes[] {
  return words
    .flatMap((word) => {
      const range = /\{\{(\d+)\.\.(\d+)\}\}/.exec(word);
      if (!range) return word;
      const [placeholder, first, last] = range;
      return Array.from({ length: +last - +first + 1 }, (_, i) => word.replace(placeholder, `${+first + i}`));
    })
    .map((word) =>
      word
        .replace(/\{\{([^{}*]+)\*(\d+)\}\}/g, (_, text: string, count) => text.repeat(count))
        .replace(/\{\{(\w+)\}\}/g, (placeholder, name) => saved.get(name) ?? placeholder),
    );
}
