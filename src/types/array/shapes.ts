import type { Scalar } from '../../data/plain/shapes';

/** An array of Redis 8.8: its values by index, or a list in which null leaves a gap. `$next` is where ARINSERT writes. */
export interface PlainArray {
  $array: Record<number | string, Scalar> | readonly (Scalar | null)[];
  $next?: number | bigint | string;
}
