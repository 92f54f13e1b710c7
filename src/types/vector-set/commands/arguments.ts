import { parseDouble } from '../../../data/float';
import { parseInt64 } from '../../../data/integer';
import { keyword } from '../../../kernel/commands/arguments';
import { error } from '../../../kernel/commands/errors';
import type { Bytes, ReplyError } from '../../../protocol/reply';
import type { Projection } from '../projection';

export const badVector = (): ReplyError => error('invalid vector specification');

export const dimensionMismatch = (given: number, expected: number): ReplyError =>
  error(`Vector dimension mismatch - got ${given} but set has ${expected}`);

/** A count inside a vector's specification. */
export function dimensionsOf(arg: Bytes | undefined): number {
  const count = arg === undefined ? undefined : parseInt64(arg);
  if (count === undefined || count < 1) throw badVector();
  return Number(count);
}

function floatsInBlob(blob: Bytes): Float32Array {
  if (blob.length === 0 || blob.length % 4 !== 0) throw badVector();
  const values = new Float32Array(blob.length / 4);
  Buffer.from(values.buffer).write(blob, 'latin1');
  return values;
}

/** Reads `FP32 blob` or `VALUES count value…`, and gives the index of what follows. */
export function readVector(args: Bytes[], at: number): { values: Float32Array; next: number } {
  const form = at + 1 < args.length && keyword(args[at]);
  if (form === 'fp32') return { values: floatsInBlob(args[at + 1]), next: at + 2 };
  const count = form === 'values' ? dimensionsOf(args[at + 1]) : Infinity;
  if (at + 2 + count > args.length) throw badVector();
  const values = new Float32Array(count);
  for (let i = 0; i < count; i++) {
    const value = parseDouble(args[at + 2 + i]);
    if (value === undefined) throw badVector();
    values[i] = value;
  }
  return { values, next: at + 2 + count };
}

export function project(projection: Projection, values: Float32Array): Float32Array {
  const expected = projection.inputDimensions;
  if (values.length === expected) return projection.apply(values);
  throw error(`Input dimension mismatch for projection - got ${values.length} but projection expects ${expected}`);
}
