import { fail, parseNumber } from '../arguments';
import { Best } from '../results/best';
import type { SearchIndex } from '../store/search-index';
import { blobSizeOf, type VectorStore } from '../store/vectors';
import { formatDigits } from '../results/values';
import { EXHAUSTED, ListMatcher, type Matcher } from './matchers';
import type { VectorSearch } from './nodes';

const MAX_COUNT = 2 ** 58;

const refuseQuery = (why: string): never => fail(`Error parsing vector similarity query: ${why}`);
const refuseOption = (why: string): never => fail(`Error parsing vector similarity parameters: ${why}`);

/** None of them changes what an exact search finds. */
function checkOptions({ options, count }: VectorSearch, isGraph: boolean, isFiltered: boolean): void {
  const given = new Map<string, string>();
  for (const [written, value] of options) {
    const name = written.toUpperCase();
    const number = parseNumber(value) ?? 0;
    if (name === 'HYBRID_POLICY' || name === 'BATCH_SIZE') {
      if (!isFiltered) refuseOption('hybrid query attributes were sent for a non-hybrid query');
    } else if (!isGraph || !(name === 'EPSILON' || (name === 'EF_RUNTIME' && count !== undefined))) {
      refuseOption('Invalid option');
    } else if (name === 'EPSILON' && count !== undefined) {
      refuseOption('range query attributes were sent for a non-range query');
    }
    if (given.has(name)) refuseOption('Parameter was specified twice');
    if (name === 'HYBRID_POLICY') {
      if (!/^(batches|adhoc_bf)$/i.test(value)) refuseOption('invalid hybrid policy was given');
    } else if (number <= 0 || (name !== 'EPSILON' && !/^\d+$/.test(value))) {
      refuseOption('Invalid value was given');
    }
    given.set(name, value.toUpperCase());
  }
  if (given.get('HYBRID_POLICY') !== 'ADHOC_BF') return;
  if (given.has('BATCH_SIZE')) refuseOption("'batch size' is irrelevant for 'ADHOC_BF' policy");
  if (given.has('EF_RUNTIME')) refuseOption("'EF_RUNTIME' is irrelevant for 'ADHOC_BF' policy");
}

interface Neighbour {
  readonly id: number;
  readonly distance: number;
}

/** A vector of zeros has no angle to any other, and comes last. */
const compare = (a: Neighbour, b: Neighbour): number =>
  a.distance - b.distance || +Number.isNaN(a.distance) - +Number.isNaN(b.distance) || a.id - b.id;

/** The distance of each document that is found. */
export function searchVectors(
  index: SearchIndex,
  store: VectorStore,
  search: VectorSearch,
  filter?: Matcher,
): Map<number, number> {
  const { blob, count, radius } = search;
  const size = blobSizeOf(store.options);
  if (blob.length !== size) {
    refuseQuery(`query vector blob size (${blob.length}) does not match index's expected size (${size}).`);
  }
  if (radius < 0) refuseQuery(`negative radius (${formatDigits(radius, 6)}) given in a range query`);
  checkOptions(search, store.options.algorithm === 'HNSW', !!filter);
  if (count !== undefined && count > MAX_COUNT) {
    refuseQuery(`query KNN K parameter is too large, must not exceed ${BigInt(MAX_COUNT)}`);
  }

  const measure = store.measurer(store.fromHash(blob)[0]);
  const reach = store.options.type === 'FLOAT64' ? radius : Math.fround(radius);
  const found = new Best<Neighbour>(count ?? Infinity, compare);
  const candidates = filter ?? new ListMatcher('VECTOR', store.ids);
  for (let id = candidates.next(); id !== EXHAUSTED; id = candidates.next()) {
    const distance = index.docs[id] && measure(id);
    if (distance === undefined || distance > (found.cutoff?.distance ?? reach)) continue;
    if (count !== undefined || distance <= reach) found.offer({ id, distance });
  }
  return new Map(found.inOrder().map(({ id, distance }) => [id, distance]));
}
