import { parseInt64 } from '../../data/integer';
import type { NativeForm } from '../../kernel/value-types';
import { formatDouble } from '../../protocol/double';
import type { Bytes } from '../../protocol/reply';
import { damaged } from '../../rdb/codes';
import { TYPE } from '../../rdb/format';
import type { Input } from '../../rdb/input';
import type { Output } from '../../rdb/output';
import { MAX_INDEX, SparseArray } from './array';

/** How an element is stored. Redis packs into 62 bits what it can give back exactly as it was written. */
const TAG = { text: 0, integer: 1, double: 2, shortText: 3 } as const;
const MAX_SHORT_LENGTH = 7;
const INTEGER_BOUND = 2n ** 61n;

const malformed = (): Error => damaged('an array is malformed');

const doubleText = (value: number): Bytes => formatDouble(value).replace(/^-?\d+$/, '$&.0');

function isPackedDouble(text: Bytes): boolean {
  if (!/^-?\d{1,20}\.\d{1,30}$/.test(text) || doubleText(Number(text)) !== text) return false;
  return new BigUint64Array(Float64Array.of(Number(text)).buffer)[0] % 4n === 0n;
}

function writeElement(output: Output, value: Bytes): void {
  const integer = parseInt64(value);
  if (integer !== undefined && integer >= -INTEGER_BOUND && integer < INTEGER_BOUND) {
    output.number(TAG.integer);
    output.signed(integer, 8);
  } else if (isPackedDouble(value)) {
    output.number(TAG.double);
    output.double(Number(value));
  } else {
    output.number(value.length > MAX_SHORT_LENGTH ? TAG.text : TAG.shortText);
    output.string(value);
  }
}

function readElement(input: Input): Bytes {
  const tag = input.number();
  if (tag === TAG.integer) return `${input.signed(8)}`;
  if (tag === TAG.double) return doubleText(input.double());
  if (tag === TAG.text || tag === TAG.shortText) return input.string();
  throw malformed();
}

/** The count, whether there is a cursor, the cursor if so, and then each index with its element. */
export const arrayRdb: NativeForm<SparseArray> = {
  layouts: {
    [TYPE.array](input, config) {
      const array = new SparseArray(config['array-slice-size']);
      const count = input.length();
      const hasCursor = input.number();
      if (hasCursor === 1) array.cursor = input.number();
      if (hasCursor > 1 || (array.cursor ?? 0) > MAX_INDEX) throw malformed();
      while (array.count < count) {
        const index = input.number();
        if (index > MAX_INDEX || !array.set(index, readElement(input))) throw malformed();
      }
      return array;
    },
  },
  write(output, array, begin) {
    begin(TYPE.array);
    output.number(array.count);
    output.number(array.cursor === undefined ? 0 : 1);
    if (array.cursor !== undefined) output.number(array.cursor);
    array.scan(0, MAX_INDEX, (value, index) => {
      output.number(index);
      writeElement(output, value);
    });
  },
};
