import type { PlainJson } from '../types/json/javascript';

/** A string's content. A dump gives text where the bytes are UTF-8, and a Buffer where they are not. */
export type Scalar = string | number | bigint | boolean | Uint8Array;

/** A value with its time to live, in seconds. */
export interface Expiring<T> {
  $value: T;
  $ttl?: number;
}

export type PlainHash = Record<string, Scalar | Expiring<Scalar>>;

export interface PlainConsumer {
  /** By entry id. Times are in Unix milliseconds, and default to now. */
  pending?: Record<string, { deliveries?: number | string; deliveredAt?: number }>;
  seenAt?: number;
  activeAt?: number;
}

export interface PlainGroup {
  lastId?: string;
  entriesRead?: number | string;
  consumers?: Record<string, PlainConsumer>;
}

export interface PlainStream {
  /** Entries by id. Fields come as a flat array where an object would lose their order or a repeated name. */
  $stream: Record<string, Record<string, Scalar> | readonly Scalar[]>;
  $groups?: Record<string, PlainGroup>;
  $lastId?: string;
  $maxDeletedId?: string;
  $entriesAdded?: number | string;
}

/** A string, list, set, sorted set, hash, stream, JSON document or Bloom filter. */
export type PlainValue =
  | Scalar
  | readonly Scalar[]
  | ReadonlySet<Scalar>
  | ReadonlyMap<Scalar, number | { score: number | string; value?: Scalar }>
  | PlainHash
  | { $hash: PlainHash }
  | PlainStream
  | { $json: PlainJson }
  | { $jsonText: string }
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

/** An object with one of these names is no hash, so a hash with such a field is written `{ $hash: … }`. */
export const TAGS = ['$value', '$ttl', '$hash', '$stream', '$json', '$jsonText', '$bloom'];
