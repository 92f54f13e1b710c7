import type { Bytes } from '../protocol/reply';

/** The Lua that a server holds, as source text. */
export class Scripts {
  /** Script bodies by SHA-1. */
  readonly bodies = new Map<string, Bytes>();
  /** Function libraries' code by library name. */
  readonly libraries = new Map<Bytes, Bytes>();
}
