import type { Scalar } from '../../data/plain/shapes';

export type PlainVector = ArrayLike<number>;

export interface PlainElement {
  vector: PlainVector;
  /** An object is stored as its JSON. */
  attributes?: Scalar | object;
  /** What `VEMB … RAW` gives. A dump has these three, so that it can be seeded exactly. */
  raw?: Uint8Array;
  norm?: number;
  range?: number;
}

export interface PlainVectorSet {
  $vectorSet: Record<string, PlainVector | PlainElement>;
  quantization?: 'int8' | 'f32' | 'bin';
  dimensions?: number;
  reduce?: number;
  m?: number;
}
