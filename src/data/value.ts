import type { Bytes } from '../protocol/reply';
import type { Deadlines } from './deadlines';

/** What every stored value other than a plain string can tell about itself. */
export interface StoredValue {
  /** The reply to TYPE. */
  readonly type: string;
  /** The reply to OBJECT ENCODING. */
  readonly encoding: string;
  /** Whether the key should go, as it does with the last element of a collection. */
  readonly isEmpty: boolean;
  /** When the value's own elements expire, for a hash that has such fields. */
  readonly expiries?: Deadlines;
  clone(): StoredValue;
  /** Takes less memory until it is next used. It is called only between commands. */
  pack?(): void;
  /** An estimate of the bytes that Redis would use. */
  memoryUsage(): number;
}

/** A string stays a JavaScript string until it is edited in place, which makes it a ByteBuffer. */
export type Value = Bytes | StoredValue;

export type ValueClass<T extends StoredValue> = abstract new (...args: never[]) => T;

export const typeOf = (value: Value): string => (typeof value === 'string' ? 'string' : value.type);

export const cloneValue = (value: Value): Value => (typeof value === 'string' ? value : value.clone());
