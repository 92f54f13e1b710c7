import { combineBits } from './bits';

export type Operator = 'and' | 'or' | 'xor' | 'not' | 'diff' | 'diff1' | 'andor' | 'one';

/** The bits that exactly one source has: those of an odd number of them, less those that came twice. */
function keepSingles(result: Uint8Array, sources: Uint8Array[]): void {
  const repeated = new Uint8Array(result.length);
  for (const source of sources) {
    const again = Uint8Array.from(source);
    combineBits('and', again, result.subarray(0, source.length));
    combineBits('or', repeated, again);
    combineBits('xor', result, source);
  }
  combineBits('clear', result, repeated);
}

/** Fills `result`, which holds zeros and is as long as the longest source. */
export function operate(operator: Operator, result: Uint8Array, sources: Uint8Array[]): void {
  const [first, ...others] = sources;
  if (operator === 'one') return keepSingles(result, sources);
  if (operator === 'not') return combineBits('not', result, first);
  if (operator === 'diff1' || operator === 'andor') {
    for (const source of others) combineBits('or', result, source);
    return combineBits(operator === 'diff1' ? 'clear' : 'and', result, first);
  }
  result.set(first);
  for (const source of others) combineBits(operator === 'diff' ? 'clear' : operator, result, source);
}
