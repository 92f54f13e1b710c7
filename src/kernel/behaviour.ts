import type { Profile } from './module';

/** A profile's value for a behaviour, made from its neighbour's. */
export type Departure = readonly [behaviour: Behaviour<unknown>, change: (inherited: never) => unknown];

/**
 * Something that versions do differently, too deep inside a command for a profile to wrap. The code that needs it
 * declares it with Redis 8.0's value, and a profile gives it another.
 */
export class Behaviour<T> {
  constructor(readonly usual: T) {}

  in({ profile: { behaviours } }: { readonly profile: Profile }): T {
    return behaviours?.has(this) ? (behaviours.get(this) as T) : this.usual;
  }

  is(value: T): Departure {
    return [this, () => value];
  }

  becomes(change: (inherited: T) => T): Departure {
    return [this, change];
  }
}
