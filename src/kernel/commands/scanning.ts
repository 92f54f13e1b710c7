import { globFilter } from '../../data/glob';
import type { Bytes, Reply } from '../../protocol/reply';
import { Behaviour } from '../behaviour';
import type { Client } from '../client';
import type { Server } from '../server';
import { cString, integer, keyword } from './arguments';
import { error, syntaxError } from './errors';
import { declareOptions, flag, refused, value, values } from './options';

const DEFAULT_COUNT = 10;

export interface ScanOptions {
  readonly count: number;
  readonly matches: (name: Bytes) => boolean;
  readonly type?: string;
  readonly omitsValues: boolean;
  readonly addsTypes: boolean;
}

export function parseCursor(arg: Bytes): number {
  const text = cString(arg);
  const cursor = /^\s*(\+?\d+|-0+)$/.test(text) && text.length < 1024 ? BigInt(text) : undefined;
  if (cursor === undefined || cursor >= 2n ** 64n) throw error('invalid cursor');
  return Number(cursor);
}

function parseCount(arg: Bytes): number {
  const count = integer(arg);
  if (count < 1) throw syntaxError();
  return count;
}

/** Reads the word after TYPE. */
export const SCANNED_TYPE = new Behaviour<(name: Bytes, server: Server) => string>(keyword);

const NO_VALUES = { since: '7.4 valkey-8.0' };
const NO_SCORES = { since: 'valkey-8.0' };
const COMMON = {
  count: value(parseCount),
  match: value(),
  novalues: refused(() => error('NOVALUES option can only be used in HSCAN'), 0, NO_VALUES),
  noscores: refused(() => error('NOSCORES option can only be used in ZSCAN'), 0, NO_SCORES),
};
const OPTIONS = {
  keys: declareOptions({
    ...COMMON,
    type: values(1, ([name], { server }) => SCANNED_TYPE.in(server)(name, server)),
    // Upstash's own.
    withtype: values(0, (_, client): true => {
      if (!client.isRestRequest) throw syntaxError();
      return true;
    }),
  }),
  hash: declareOptions({ ...COMMON, novalues: flag(NO_VALUES) }),
  sortedSet: declareOptions({ ...COMMON, noscores: flag(NO_SCORES) }),
  members: declareOptions(COMMON),
};

/** The options of SCAN, which follow the cursor, or of the scan of one key, which follow the key and the cursor. */
export function parseScanOptions(client: Client, args: Bytes[], target: keyof typeof OPTIONS): ScanOptions {
  const options: { count?: number; match?: Bytes; type?: string; novalues?: true; noscores?: true; withtype?: true } =
    OPTIONS[target].parse(client, args, target === 'keys' ? 2 : 3);
  const { count = DEFAULT_COUNT, match = '*', type, novalues = false, noscores = false } = options;
  return {
    count,
    matches: globFilter(match),
    type,
    omitsValues: novalues || noscores,
    addsTypes: options.withtype ?? false,
  };
}

export const scanReply = (cursor: number, items: Reply[]): Reply => [`${cursor}`, items];
