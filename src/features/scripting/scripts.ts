import type { Bytes } from '../../protocol/reply';

/** How many scripts that came by EVAL alone are kept. Those from SCRIPT LOAD all stay. */
const MAX_EVICTABLE = 500;

/** The Lua that a server holds, as source text, so that it can be saved and copied without loading the engine. */
export class Scripts {
  /** Script bodies by SHA-1. */
  bodies = new Map<string, Bytes>();
  /** Function libraries' code by library name. */
  libraries = new Map<Bytes, Bytes>();
  /** The least recently used comes first. */
  private readonly evictable = new Set<string>();
  private lastUsed = '';

  body(sha: Bytes): Bytes | undefined {
    return this.bodies.get(sha) ?? this.bodies.get(sha.toLowerCase());
  }

  /** Returns whether another script had to go. */
  add(sha: string, body: Bytes, isEvictable: boolean): boolean {
    if (this.bodies.has(sha)) return false;
    this.bodies.set(sha, body);
    if (!isEvictable) return false;
    this.evictable.add((this.lastUsed = sha));
    if (this.evictable.size <= MAX_EVICTABLE) return false;
    const [oldest] = this.evictable;
    this.evictable.delete(oldest);
    return this.bodies.delete(oldest);
  }

  noteUse(sha: string): void {
    if (sha !== this.lastUsed && this.evictable.delete(sha)) this.evictable.add((this.lastUsed = sha));
  }

  clearBodies(): void {
    this.bodies = new Map();
    this.evictable.clear();
  }

  clone(): Scripts {
    const copy = new Scripts();
    this.bodies.forEach((body, sha) => copy.bodies.set(sha, body));
    this.evictable.forEach((sha) => copy.evictable.add(sha));
    this.libraries.forEach((code, name) => copy.libraries.set(name, code));
    return copy;
  }
}
