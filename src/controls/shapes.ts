import type { Expiring, Scalar } from '../data/plain/shapes';
import type { PlainArray } from '../types/array/shapes';
import type { PlainHash } from '../types/hash/shapes';
import type { PlainJson } from '../types/json/javascript';
import type { PlainStream } from '../types/stream/shapes';
import type { PlainTimeSeries } from '../types/time-series/shapes';
import type { PlainVectorSet } from '../types/vector-set/shapes';

/** A string, list, set, sorted set, hash, stream, array, JSON document, vector set, time series or sketch. */
export type PlainValue =
  | Scalar
  | readonly Scalar[]
  | ReadonlySet<Scalar>
  | ReadonlyMap<Scalar, number | { score: number | string; value?: Scalar }>
  | PlainHash
  | { $hash: PlainHash }
  | PlainStream
  | PlainArray
  | { $json: PlainJson }
  | { $jsonText: string }
  | PlainVectorSet
  | PlainTimeSeries
  | { $cuckoo: readonly Scalar[] | Uint8Array }
  | { $countMin: Record<string, number> | Uint8Array }
  | { $topK: Record<string, number> | Uint8Array }
  | { $tDigest: readonly number[] | Uint8Array }
  | { $bloom: readonly Scalar[] | Uint8Array };

export type PlainKeys = Record<string, PlainValue | Expiring<PlainValue>>;

/** The keys of database 0, and under `$db` those of the others, by number. */
export type PlainData =
  PlainKeys | { [key: string]: PlainKeys[string] | Record<number, PlainKeys>; $db: Record<number, PlainKeys> };

/** What `dump` gives. */
export type Dump = PlainKeys & { $db?: Record<number, PlainKeys> };

/** TypeScript lets no interface pass for a record, so values typed by one are checked when they are seeded. */
export type Seed<Keys> = PlainData | (Keys & object & { [Key in keyof Keys]: Scalar | object });

export interface DatabaseChoice {
  /** One database alone. */
  db?: number;
}
