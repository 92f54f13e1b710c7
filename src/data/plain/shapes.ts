/** A string's content. A dump gives text where the bytes are UTF-8, and a Buffer where they are not. */
export type Scalar = string | number | bigint | boolean | Uint8Array;

/** A value with its time to live, in seconds. */
export interface Expiring<T> {
  $value: T;
  $ttl?: number;
}
