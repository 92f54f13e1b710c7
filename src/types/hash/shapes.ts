import type { Expiring, Scalar } from '../../data/plain/shapes';

export type PlainHash = Record<string, Scalar | Expiring<Scalar>>;
