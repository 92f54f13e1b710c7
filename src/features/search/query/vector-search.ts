import { fail, parseNumber } from '../arguments';
import { MinMaxHeap } from '../results/min-max-heap';
import type { SearchIndex } from '../store/search-index';
import { blobSizeOf, type Collector, type VectorStore } from '../store/vectors';
import { formatDigits } from '../results/values';
import { EXHAUSTED, type Matcher } from './matchers';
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
const isNearer = (a: number, b: number): boolean => a < b || (Number.isNaN(b) && !Number.isNaN(a));

type Order = (a: Neighbour, b: Neighbour) => number;

const byDistance: Order = (a, b) => (isNearer(a.distance, b.distance) ? -1 : +isNearer(b.distance, a.distance));

const olderFirst: Order = (a, b) => byDistance(a, b) || a.id - b.id;

/** Behind a filter, Redis counts the older of two as further away, yet does not count the newer as nearer. */
const olderLast: Order = (a, b) => byDistance(a, b) || +(a.id < b.id);

/** Keeps the nearest documents. */
class Neighbours implements Collector {
  reach = Infinity;
  private readonly heap: MinMaxHeap<Neighbour>;

  constructor(
    private readonly count: number,
    order: Order,
    /** Decides whether one that is met takes the last place from another. */
    private readonly contest: Order,
  ) {
    this.heap = new MinMaxHeap(order);
  }

  offer(id: number, distance: number): void {
    const { heap, count } = this;
    if (count === 0) return;
    const met = { id, distance };
    if (heap.size < count) heap.add(met);
    else if (this.contest(met, heap.greatest) < 0) heap.replaceGreatest(met);
    if (heap.size === count) this.reach = heap.greatest.distance;
  }

  takeAll(): Map<number, number> {
    const distances = new Map<number, number>();
    for (const { id, distance } of this.heap.takeFrom('least')) distances.set(id, distance);
    return distances;
  }
}

/** Batches come from a search without the filter, so their ties fall more as they do there. */
const asksForBatches = ({ options }: VectorSearch): boolean => options.some(([, value]) => /^batches$/i.test(value));

/** The distance of each document that is found, with the nearest first for KNN. */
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

  const [query] = store.fromHash(blob);
  if (count === undefined) {
    const found = new Map<number, number>();
    const reach = store.options.type === 'FLOAT64' ? radius : Math.fround(radius);
    store.scan(query, { reach, offer: (id, distance) => distance <= reach && found.set(id, distance) });
    return found;
  }
  const found = new Neighbours(
    count,
    filter && !asksForBatches(search) ? olderLast : olderFirst,
    filter || store.options.algorithm === 'FLAT' ? byDistance : olderFirst,
  );
  if (filter) {
    const measure = store.measurer(query, found);
    for (let id = filter.next(); id !== EXHAUSTED; id = filter.next()) if (index.docs[id]) measure(id);
  } else {
    store.scan(query, found);
  }
  return found.takeAll();
}
