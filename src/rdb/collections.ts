import type { Bytes } from '../protocol/reply';
import { damaged } from './codes';
import type { Input } from './input';

export const repeatedElement = (): Error => damaged('an element appears twice');

export function countGroups(elements: Bytes[], size: number): number {
  if (elements.length % size !== 0) throw damaged('an element lacks its value');
  return elements.length / size;
}

/** A count, then that many groups of strings. */
export function readStrings(input: Input, groupSize = 1): Bytes[] {
  const strings: Bytes[] = [];
  input.repeat(() => {
    for (let i = 0; i < groupSize; i++) strings.push(input.string());
  });
  return strings;
}
