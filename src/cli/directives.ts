import { isAbsolute, join } from 'node:path';
import { fromText, toText } from '../protocol/bytes';
import { quote, splitWords } from '../protocol/inline';
import type { Bytes } from '../protocol/reply';
import { readBytes } from '../transports/process';
import { filesMatching, hasWildcard } from '../transports/wildcards';

/** One flag, or one line of a redis.conf. */
export interface Directive {
  /** In lower case. */
  readonly name: string;
  readonly values: Bytes[];
  /** Where it was written, to start an error with. */
  readonly origin: string;
}

const MAX_INCLUDE_DEPTH = 16;
const SHOWN_LENGTH = 60;
const BYTE_ORDER_MARK = /^\xef\xbb\xbf/;

/** The flags that may stand alone. Any other takes the next argument, whatever that looks like. */
const BARE_FLAGS = new Set(['cluster', 'monitor', 'save', 'help', 'version']);
const SHORT_FLAGS = new Map([
  ['-h', '--help'],
  ['-v', '--version'],
]);

export const usageError = (origin: string, problem: string): Error => new Error(`redis-double: ${origin}: ${problem}`);

/** Of a directive that is given several times, the last counts. */
export const lastOfEach = (directives: Directive[], ...names: string[]): (Directive | undefined)[] =>
  names.map((wanted) => directives.findLast(({ name }) => name === wanted));

/** Safe to print, and in quotes only if it needs them. */
const show = (text: Bytes): string => (/^[!-~]{1,60}$/.test(text) ? text : quote(text.slice(0, SHOWN_LENGTH)));

export function parseConfig(text: Bytes, path: string): Directive[] {
  const lines = text.replace(BYTE_ORDER_MARK, '').split(/\r\n?|\n/);
  return lines.flatMap((line, index) => {
    if (/^[ \t]*(#|$)/.test(line)) return [];
    const place = `${path}, line ${index + 1}`;
    const words = splitWords(line);
    if (!words) throw usageError(place, 'unbalanced quotes');
    const [name = '', ...values] = words;
    return { name: name.toLowerCase(), values, origin: `${place}: ${show(name)}` };
  });
}

/** Puts the lines of each included file in place of the `include`. A relative path starts from the latest `dir`. */
export function withIncludes(directives: Directive[], depth = 0, place = { folder: '' }): Directive[] {
  return directives.flatMap((directive) => {
    const path = toText(directive.values[0] ?? '');
    if (directive.name === 'dir') place.folder = path;
    if (directive.name !== 'include') return directive;
    if (directive.values.length !== 1) throw usageError(directive.origin, 'it takes one path');
    if (depth === MAX_INCLUDE_DEPTH) throw usageError(directive.origin, 'files include each other in a circle');
    const files = hasWildcard(path)
      ? filesMatching(path, place.folder)
      : [isAbsolute(path) ? path : join(place.folder, path)];
    return files.flatMap((file) => withIncludes(parseConfig(readBytes(file), file), depth + 1, place));
  });
}

/** Reads `[file] [--name value…]…`, where `-` is a file too. `--name=value` and `'--name value'` also work. */
export function parseArguments(args: string[]): { file?: string; flags: Directive[] } {
  const file = args[0] === '-' || args[0]?.startsWith('-') === false ? args[0] : undefined;
  const flags: Directive[] = [];
  for (const arg of args.slice(file === undefined ? 0 : 1).map(fromText)) {
    const last = flags.at(-1);
    const awaitsValue = last?.values.length === 0 && !BARE_FLAGS.has(last.name);
    const [, name, separator, rest] = /^--([^= ]*)([= ]?)(.*)$/s.exec(SHORT_FLAGS.get(arg) ?? arg) ?? [];
    if (name !== undefined && !awaitsValue) {
      const values = separator === '=' ? [rest] : (splitWords(rest) ?? [rest]);
      flags.push({ name: name.toLowerCase(), values, origin: show(`--${name}`) });
    } else if (last) {
      last.values.push(arg);
    } else {
      throw usageError(show(arg), 'not a flag; see --help');
    }
  }
  return { file, flags };
}
