import { typeOf } from '../../../data/value';
import type { Client } from '../../../kernel/client';
import { integer } from '../../../kernel/commands/arguments';
import { keyRange, type CommandDefinition } from '../../../kernel/commands/define';
import { error } from '../../../kernel/commands/errors';
import { declareOptions, flag, value, type Parsed } from '../../../kernel/commands/options';
import { map, type Bytes, type Reply } from '../../../protocol/reply';

/** A stretch that both strings share, by where it starts in each. */
interface Run {
  inA: number;
  inB: number;
  length: number;
}

/** The runs of a longest common subsequence, last first. */
function commonRuns(a: Bytes, b: Bytes): Run[] {
  const width = b.length + 1;
  const best = new Uint32Array((a.length + 1) * width);
  for (let i = 1; i <= a.length; i++) {
    const code = a.charCodeAt(i - 1);
    for (let j = 1, cell = i * width + 1; j < width; j++, cell++) {
      best[cell] =
        code === b.charCodeAt(j - 1) ? best[cell - width - 1] + 1 : Math.max(best[cell - width], best[cell - 1]);
    }
  }
  const runs: Run[] = [];
  for (let i = a.length, j = b.length; i > 0 && j > 0;) {
    let length = 0;
    for (; i > 0 && j > 0 && a[i - 1] === b[j - 1]; i--, j--) length++;
    if (length > 0) runs.push({ inA: i, inB: j, length });
    else if (best[(i - 1) * width + j] > best[i * width + j - 1]) i--;
    else j--;
  }
  return runs;
}

export const LCS_OPTIONS = { idx: flag(), len: flag(), withmatchlen: flag(), minmatchlen: value(integer) };
const OPTIONS = declareOptions(LCS_OPTIONS);

export function readPair({ db }: Client, names: Bytes[]): Bytes[] {
  const values = names.map((name) => db.readAny(name) ?? '');
  if (values.some((value) => typeOf(value) !== 'string')) throw error('The specified keys must contain string values');
  return values.map(String);
}

export function compareStrings({ server }: Client, [a, b]: Bytes[], options: Parsed<typeof LCS_OPTIONS>): Reply {
  const { idx, len, withmatchlen, minmatchlen: minLength = 0 } = options;
  if (idx && len) throw error('If you want both the length and indexes, please just use IDX.');
  if ((a.length + 1) * (b.length + 1) * Uint32Array.BYTES_PER_ELEMENT > server.config['proto-max-bulk-len']) {
    throw error('Insufficient memory, transient memory for LCS exceeds proto-max-bulk-len');
  }

  const runs = commonRuns(a, b);
  const common = runs.reduce((text, { inA, length }) => a.slice(inA, inA + length) + text, '');
  if (!idx) return len ? common.length : common;
  const matches = runs
    .filter(({ length }) => length >= minLength)
    .map(({ inA, inB, length }) => [
      [inA, inA + length - 1],
      [inB, inB + length - 1],
      ...(withmatchlen ? [length] : []),
    ]);
  return map(['matches', matches, 'len', common.length]);
}

export const lcsCommand: CommandDefinition = {
  name: 'lcs',
  arity: -3,
  flags: ['readonly'],
  acl: ['string'],
  keys: [keyRange(1, ['RO', 'access'], { last: 1 })],
  run: (client, args) => compareStrings(client, readPair(client, args.slice(1, 3)), OPTIONS.parse(client, args, 3)),
};
