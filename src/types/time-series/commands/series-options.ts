import { cString } from '../../../data/c-string';
import { parseDouble } from '../../../data/float';
import { parseInt64 } from '../../../data/integer';
import { wrongArity } from '../../../kernel/commands/errors';
import { indexOfWord } from '../../../kernel/commands/module-commands';
import { ReplyError, type Bytes } from '../../../protocol/reply';
import { failure, unparsable } from '../errors';
import { POLICIES, type Labels, type Policy, type SeriesOptions } from '../series';
import { BAD_CHUNK_SIZE, isChunkSize } from '../settings';
import type { Time } from '../time';

// Irregular: each option is searched for in all the arguments, and unknown words are ignored.

/** The words after an option's name; undefined if it is not there. */
export function wordsAfter(args: Bytes[], option: string): Bytes[] | undefined {
  const at = indexOfWord(args, option);
  return at < 0 ? undefined : args.slice(at + 1);
}

export function integerOr(arg: Bytes | undefined, what: string): Time {
  const value = parseInt64(arg ?? '');
  if (value === undefined) throw unparsable(what);
  return value;
}

export function doubleOr(arg: Bytes | undefined, what: string): number {
  const value = parseDouble(arg ?? '');
  if (value === undefined) throw unparsable(what);
  return value;
}

export const isLabel = ([name, value]: Labels[number]): boolean =>
  name !== '' && value !== '' && !/[(),]/.test(cString(value));

/** All the words are labels, even those of a later option. An odd one at the end is dropped. */
function readLabels(words: Bytes[]): Labels {
  const labels = Array.from({ length: words.length >> 1 }, (_, i) => [words[2 * i], words[2 * i + 1]] as const);
  if (!labels.every(isLabel)) throw unparsable('LABELS');
  return labels;
}

export function readPolicy([word]: Bytes[]): Policy {
  if (word === undefined) throw unparsable('DUPLICATE_POLICY');
  const policy = POLICIES.find((name) => name === word.toLowerCase());
  if (!policy) throw failure('Unknown DUPLICATE_POLICY');
  return policy;
}

function readRetention([word]: Bytes[]): Time {
  const retention = integerOr(word, 'RETENTION');
  if (retention < 0) throw new ReplyError("TSDB: Couldn't parse RETENTION");
  return retention;
}

function readChunkSize([word]: Bytes[]): number {
  const size = Number(integerOr(word, 'CHUNK_SIZE'));
  if (!isChunkSize(size)) throw new ReplyError(`ERR ${BAD_CHUNK_SIZE}`);
  return size;
}

function readIsCompressed(args: Bytes[]): boolean {
  const words = wordsAfter(args, 'encoding');
  if (!words) return indexOfWord(args, 'uncompressed') < 0;
  if (words.length === 0) throw wrongArity(args[0].toLowerCase());
  if (!/^(un)?compressed$/i.test(cString(words[0]))) throw failure('unknown ENCODING parameter');
  return /^c/i.test(words[0]);
}

function readIgnored([time, value]: Bytes[]): Partial<SeriesOptions> {
  const [ignoredTime, ignoredValue] = [integerOr(time, 'IGNORE'), doubleOr(value, 'IGNORE')];
  if (ignoredTime < 0 || ignoredValue < 0) throw failure('IGNORE arguments cannot be negative');
  return { ignoredTime, ignoredValue };
}

/** Those that are given, and the encoding. They are checked in this order. */
export function readSeriesOptions(args: Bytes[]): Partial<SeriesOptions> {
  const given = (
    option: string,
    read: (words: Bytes[]) => Partial<SeriesOptions>,
  ): Partial<SeriesOptions> | undefined => {
    const words = wordsAfter(args, option);
    return words && read(words);
  };
  return {
    ...given('labels', (words) => ({ labels: readLabels(words) })),
    ...given('retention', (words) => ({ retention: readRetention(words) })),
    ...given('chunk_size', (words) => ({ chunkSize: readChunkSize(words) })),
    isCompressed: readIsCompressed(args),
    ...given('duplicate_policy', (words) => ({ policy: readPolicy(words) })),
    ...given('ignore', readIgnored),
  };
}
