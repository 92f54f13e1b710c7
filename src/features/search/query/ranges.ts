import type { NumberStore, Range, Span } from '../store/numbers';
import { rangesAround, type PlaceStore } from '../store/places';
import { DenseRangeMatcher, ListMatcher, OrMatcher, type Matcher } from './matchers';
import type { Circle } from './nodes';

/** A range is listed if it holds less than this share of its field. */
const SPARSE_SHARE = 1 / 16;

/** Redis keeps numbers in buckets, and counts whole ones when it estimates what a range holds. */
const RANGE_MARGIN = 16;

export const sorted = (ids: readonly number[]): Int32Array => new Int32Array(ids).sort();

const estimate = ({ entries, start, end }: Span): number => Math.min(entries.length, end - start + RANGE_MARGIN);

/** To Redis a circle is a choice between ranges of geohashes. */
export function circleMatcher(store: PlaceStore, center: Circle, meters: number): Matcher | undefined {
  const ranges = rangesAround(center, meters).filter((range) => store.overlaps(range));
  if (ranges.length === 0) return undefined;
  const size = ranges.reduce((sum, range) => sum + estimate(store.span(range)), 0);
  const found = new ListMatcher('GEO', sorted(store.idsWithin(ranges, center, meters)), 1, size);
  return ranges.length > 1 ? new OrMatcher([found], 1, 'GEO') : found;
}

export function rangeMatcher(store: NumberStore, range: Range): Matcher | undefined {
  if (!store.overlaps(range)) return undefined;
  const span = store.span(range);
  const { entries, start, end } = span;
  const { ids, values } = store;
  const size = estimate(span);
  if (end - start <= SPARSE_SHARE * entries.length) {
    return new ListMatcher('NUMERIC', sorted(entries.slice(start, end).map((entry) => ids[entry])), 1, size);
  }
  const least = values[entries[start]];
  const most = values[entries[end - 1]];
  return new DenseRangeMatcher(ids, (entry) => values[entry] >= least && values[entry] <= most, size);
}
