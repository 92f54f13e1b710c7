/** Numbers that stand in for the addresses of one Lua state's objects. They show in `tostring` and in the order of `pairs`. */
export class Identities {
  private readonly known = new WeakMap<object, number>();
  private last = 0;

  of(value: object): number {
    let identity = this.known.get(value);
    if (identity === undefined) this.known.set(value, (identity = ++this.last));
    return identity;
  }
}

let current = new Identities();

export const identityOf = (value: object): number => current.of(value);

export function withIdentities<T>(identities: Identities, action: () => T): T {
  const previous = current;
  current = identities;
  try {
    return action();
  } finally {
    current = previous;
  }
}
