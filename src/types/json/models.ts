import type { Bytes } from '../../protocol/reply';

/** By depth, the names of an earlier object. The next one mostly has the same, and then shares them. */
const models: (readonly Bytes[])[] = [];
const MAX_MODEL_SIZE = 256;
const NO_NAMES: Bytes[] = [];

export const modelAt = (depth: number): readonly Bytes[] => models[depth] ?? NO_NAMES;

export function keepModel(depth: number, names: readonly Bytes[]): void {
  if (names.length <= MAX_MODEL_SIZE) models[depth] = names;
}
