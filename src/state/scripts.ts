import type { Bytes } from '../protocol/reply';

/** The Lua that a server holds, as source text. */
export class Scripts {
  /** Script bodies by SHA-1. */
  readonly bodies = new Map<string, Bytes>();
  /** Function libraries' code by library name. */
  readonly libraries = new Map<Bytes, Bytes>();

  clone(): Scripts {
    const copy = new Scripts();
    this.bodies.forEach((body, sha) => copy.bodies.set(sha, body));
    this.libraries.forEach((code, name) => copy.libraries.set(name, code));
    return copy;
  }
}
