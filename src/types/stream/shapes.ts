import type { Scalar } from '../../data/plain/shapes';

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
  /** The entries that XNACK has released, by id, each with its count of deliveries. */
  released?: Record<string, number | string>;
}

export interface PlainStream {
  /** Entries by id. Fields come as a flat array where an object would lose their order or a repeated name. */
  $stream: Record<string, Record<string, Scalar> | readonly Scalar[]>;
  $groups?: Record<string, PlainGroup>;
  $lastId?: string;
  $maxDeletedId?: string;
  $entriesAdded?: number | string;
}
