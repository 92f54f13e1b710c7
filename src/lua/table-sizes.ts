import type { Value } from './values';

export const ceilLog2 = (count: number): number => 32 - Math.clz32(count - 1);
export const isIndex = (key: Value): key is number => typeof key === 'number' && (key | 0) === key && key > 0;

/**
 * Shares a table's keys between its two parts, by the rule in "The Implementation of Lua 5.0" (see NOTICE): the array
 * part is the largest power of two that would be more than half full.
 */
export function chooseSizes(array: Value[], otherKeys: Value[]): { arraySize: number; fields: number } {
  /** How many indexes first fit in an array of each power of two. */
  const newcomers: number[] = [];
  let total = otherKeys.length;
  for (let power = 0, i = 0; i < array.length; power++) {
    let count = 0;
    for (const end = Math.min(1 << power, array.length); i < end; i++) if (array[i] !== undefined) count++;
    newcomers.push(count);
    total += count;
  }
  for (const key of otherKeys) if (isIndex(key)) newcomers[ceilLog2(key)] = (newcomers[ceilLog2(key)] ?? 0) + 1;

  let arraySize = 0;
  let fields = total;
  for (let power = 0, held = 0; power < newcomers.length; power++) {
    held += newcomers[power] ?? 0;
    if (held * 2 <= 2 ** power) continue;
    arraySize = 1 << power;
    fields = total - held;
  }
  return { arraySize, fields };
}
