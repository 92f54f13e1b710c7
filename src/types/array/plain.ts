import { asRecord, BadShape, scalarToBytes, scalarToPlain } from '../../data/plain/text';
import { toUint64, type Uint64 } from '../../data/stream-id';
import type { PlainForm } from '../../kernel/value-types';
import { MAX_INDEX, SparseArray } from './array';
import { cursorBefore } from './commands/arguments';
import type { PlainArray } from './shapes';

function indexFrom(text: string, greatest: bigint): Uint64 {
  if (/^\d{1,20}$/.test(text) && BigInt(text) <= greatest) return toUint64(BigInt(text));
  throw new BadShape(`${JSON.stringify(text)} is not an index from 0 to ${greatest}`);
}

export const plainArray: PlainForm<SparseArray> = {
  tags: ['$array'],
  from(source, { config }) {
    const { $array: elements, $next: next = 0 } = asRecord(source, '$array', '$next');
    const array = new SparseArray(config['array-slice-size']);
    for (const [index, value] of Object.entries(Array.isArray(elements) ? elements : asRecord(elements))) {
      if (value !== null) array.set(indexFrom(index, MAX_INDEX), scalarToBytes(value));
    }
    array.cursor = cursorBefore(indexFrom(scalarToBytes(next), MAX_INDEX + 1n));
    return array;
  },
  to(array): PlainArray {
    const $array: Record<string, string | Buffer> = {};
    array.scan(0, MAX_INDEX, (value, index) => void ($array[`${index}`] = scalarToPlain(value)));
    const next = array.nextIndex;
    return next === 0 ? { $array } : { $array, $next: typeof next === 'number' ? next : `${next}` };
  },
};
