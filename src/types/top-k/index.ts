import { Random } from '../../data/random';
import type { Module } from '../../kernel/module';
import type { ModuleForm } from '../../kernel/value-types';
import type { Bytes } from '../../protocol/reply';
import { damaged } from '../../rdb/codes';
import { asBuffer, readCounters } from '../sketch-common/bytes';
import { countsOf, sketchType } from '../sketch-common/type';
import { commands } from './commands';
import { DEFAULT_SHAPE, fingerprintOf, TopK } from './sketch';

// Each place of the heap is saved as six 32-bit words. The others are an address in memory, and padding.
const WORDS = 6;
const [FINGERPRINT, LENGTH, COUNT] = [0, 1, 4];

/** A seeded sketch has this many buckets in a row for each item, so that items seldom share one. */
const SEEDED_ROOM = 16;

/** Redis saves an item only up to its first zero byte. If more followed, a stand-in keeps it apart from other items. */
function itemOf(saved: Bytes, length: number, place: number): Bytes {
  if (length <= saved.length) return saved;
  return length === saved.length + 1 ? `${saved}\0` : `${saved}\0lost ${place}`;
}

const rdb: ModuleForm<TopK> = {
  name: 'TopK-TYPE',
  version: 0,
  read(input) {
    const shape = { k: input.unsigned(), width: input.unsigned(), depth: input.unsigned(), decay: input.double() };
    if (!Object.values(shape).every((number) => number > 0)) throw damaged('a Top-K sketch has no room');
    const sketch = new TopK(shape);
    sketch.buckets = readCounters(input, sketch.buckets.length);
    const heap = readCounters(input, WORDS * shape.k);
    for (let place = 0; place < shape.k; place++) {
      const at = WORDS * place;
      const item = itemOf(input.string().slice(0, -1), heap[at + LENGTH], place);
      if (item !== '' || heap[at + FINGERPRINT] !== 0) sketch.leaders.put(place, item, heap[at + COUNT]);
    }
    return sketch;
  },
  write(output, { shape, buckets, leaders }) {
    for (const number of [shape.k, shape.width, shape.depth]) output.unsigned(number);
    output.double(shape.decay);
    output.blob(asBuffer(buckets));
    const heap = new Uint32Array(WORDS * shape.k);
    for (const [item, place] of leaders.places) {
      heap[WORDS * place + FINGERPRINT] = fingerprintOf(item);
      heap[WORDS * place + LENGTH] = item.length;
      heap[WORDS * place + COUNT] = leaders.counts[place];
    }
    output.blob(asBuffer(heap));
    for (let place = 0; place < shape.k; place++) output.string(`${leaders.items[place] ?? ''}\0`);
  },
};

const type = sketchType('$topK', rdb, (source) => {
  const counts = countsOf(source);
  const k = Math.max(counts.length, 1);
  const sketch = new TopK({ ...DEFAULT_SHAPE, k, width: SEEDED_ROOM * k });
  const random = new Random(0);
  for (const [item, count] of counts) sketch.add(item, count, random);
  return sketch;
});

export default { name: 'top-k', group: 'module', categories: ['topk'], commands, types: [type] } satisfies Module;
