import { parseInt64 } from '../../data/integer';
import type { Bytes } from '../../protocol/reply';

export type KeyFlag =
  'RO' | 'RW' | 'OW' | 'RM' | 'access' | 'update' | 'insert' | 'delete' | 'not_key' | 'incomplete' | 'variable_flags';

/** An argument's index, or the one after a keyword that is searched for from an index (backwards if negative). */
type Start = number | { readonly keyword: string; readonly from: number };

interface Range {
  /** Relative to the first key; negative counts from the last argument. */
  readonly last: number;
  readonly step: number;
  /** With 2, only the first half of the remaining arguments are keys. */
  readonly limit: number;
}

/** Where a command's keys are among its arguments, and what it does to them. */
export type KeySpec = { readonly flags: readonly KeyFlag[] } & (
  | ({ readonly kind: 'range'; readonly start: Start } & Range)
  | { readonly kind: 'counted'; readonly start: Start; readonly step: number }
  | { readonly kind: 'unknown' }
);

export interface KeyReference {
  readonly index: number;
  readonly flags: readonly KeyFlag[];
}

export function keyRange(
  start: Start,
  flags: KeyFlag[],
  { last = -1, step = 1, limit = 0 }: Partial<Range> = {},
): KeySpec {
  return { kind: 'range', start, flags, last, step, limit };
}

export const key = (start: Start, flags: KeyFlag[]): KeySpec => keyRange(start, flags, { last: 0 });

/** A count, then that many keys, `step` arguments apart. */
export const countedKeys = (start: Start, flags: KeyFlag[], step = 1): KeySpec => ({
  kind: 'counted',
  start,
  flags,
  step,
});

/** Keys that only the command's own `findKeys` can find. */
export const unknownKeys = (flags: KeyFlag[]): KeySpec => ({ kind: 'unknown', flags });

function findStart(start: Start, args: Bytes[]): number | undefined {
  if (typeof start === 'number') return start;
  const keyword = start.keyword.toLowerCase();
  const step = start.from > 0 ? 1 : -1;
  for (let i = start.from > 0 ? start.from : args.length + start.from; i > 0 && i < args.length - 1; i += step) {
    if (args[i].toLowerCase() === keyword) return i + 1;
  }
  return undefined;
}

/** The arguments that the specs point at, shard channels included; undefined if the arguments do not fit them. */
export function locateKeys(specs: readonly KeySpec[], args: Bytes[]): KeyReference[] | undefined {
  const found: KeyReference[] = [];
  for (const spec of specs) {
    if (spec.kind === 'unknown') continue;
    let first = findStart(spec.start, args);
    if (first === undefined) continue;
    let last: number;
    if (spec.kind === 'counted') {
      const count = Number(parseInt64(args[first++] ?? ''));
      if (!(count >= 0)) return undefined;
      last = first + (count - 1) * spec.step;
    } else if (spec.last >= 0) last = first + spec.last;
    else
      last =
        spec.limit === 0 ? args.length + spec.last : first + Math.floor((args.length - first) / spec.limit) + spec.last;
    if (last >= args.length) return undefined;
    for (let index = first; index <= last; index += spec.step) found.push({ index, flags: spec.flags });
  }
  return found;
}
