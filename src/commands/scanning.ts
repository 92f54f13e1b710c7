import { globFilter } from '../data/glob';
import type { Bytes, Reply } from '../protocol/reply';
import { cString, integer, Options } from './arguments';
import { error, syntaxError } from './errors';

const DEFAULT_COUNT = 10;

export interface ScanOptions {
  readonly count: number;
  readonly matches: (name: Bytes) => boolean;
  readonly type?: string;
  readonly omitsValues: boolean;
}

export function parseCursor(arg: Bytes): number {
  const text = cString(arg);
  const cursor = /^\s*(\+?\d+|-0+)$/.test(text) && text.length < 1024 ? BigInt(text) : undefined;
  if (cursor === undefined || cursor >= 2n ** 64n) throw error('invalid cursor');
  return Number(cursor);
}

/** The options of SCAN, which follow the cursor, or of the scan of one key, which follow the key and the cursor. */
export function parseScanOptions(args: Bytes[], target: 'keys' | 'hash' | 'members'): ScanOptions {
  let count = DEFAULT_COUNT;
  let pattern = '*';
  let type: string | undefined;
  let omitsValues = false;
  for (const options = new Options(args, target === 'keys' ? 2 : 3); options.remaining > 0;) {
    const option = options.keyword();
    if (option === 'count') count = integer(options.value());
    else if (option === 'match') pattern = options.value();
    else if (option === 'type' && target === 'keys') type = options.keyword();
    else if (option !== 'novalues') throw syntaxError();
    else if (target === 'hash') omitsValues = true;
    else throw error('NOVALUES option can only be used in HSCAN');
    if (count < 1) throw syntaxError();
  }
  return { count, matches: globFilter(pattern), type, omitsValues };
}

export const scanReply = (cursor: number, items: Reply[]): Reply => [`${cursor}`, items];
