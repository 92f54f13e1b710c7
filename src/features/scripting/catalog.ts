import { error } from '../../kernel/commands/errors';
import type { Server } from '../../kernel/server';
import type { Bytes } from '../../protocol/reply';
import { loadLibrary, type Library, type LuaFunction } from './library-loader';
import { Sandbox } from './sandbox';

/** A server's function libraries, with the Lua state that they share. */
export class Catalog {
  readonly sandbox: Sandbox;
  readonly libraries = new Map<Bytes, Library>();
  /** By lower-case name. */
  private readonly functions = new Map<Bytes, LuaFunction>();

  constructor(server: Server) {
    this.sandbox = new Sandbox(server);
  }

  get functionCount(): number {
    return [...this.libraries.values()].reduce((total, library) => total + library.functions.size, 0);
  }

  find(name: Bytes): LuaFunction | undefined {
    return this.functions.get(name.toLowerCase());
  }

  load(code: Bytes, takesKeyLocking: boolean): Library {
    return loadLibrary(code, this.sandbox, takesKeyLocking);
  }

  /** Loads and installs libraries: all of them, or none. */
  restore(sources: readonly Bytes[], replaces: boolean): void {
    const libraries = new Map<Bytes, Library>();
    for (const code of sources) {
      // What was saved must load again, however it came.
      const library = this.load(code, true);
      if (libraries.has(library.name)) throw error(`Library '${library.name}' already exists`);
      if (!replaces && this.libraries.has(library.name)) throw error(`Library ${library.name} already exists`);
      libraries.set(library.name, library);
    }
    this.install([...libraries.values()]);
  }

  /** Adds libraries in place of any of the same names: all of them, or none if a function's name is taken. */
  install(libraries: Library[]): void {
    const replaced = new Set(libraries.map(({ name }) => name));
    const added = new Set<Bytes>();
    for (const { functions } of libraries) {
      const names = [...functions.keys()];
      for (const name of names) {
        const owner = this.functions.get(name.toLowerCase())?.library.name;
        const isTaken = added.has(name.toLowerCase()) || (owner !== undefined && !replaced.has(owner));
        if (isTaken) throw error(`Function ${name} already exists`);
      }
      for (const name of names) added.add(name.toLowerCase());
    }
    for (const name of replaced) this.delete(name);
    for (const library of libraries) this.link(library);
  }

  delete(library: Bytes): boolean {
    for (const name of this.libraries.get(library)?.functions.keys() ?? []) this.functions.delete(name.toLowerCase());
    return this.libraries.delete(library);
  }

  private link(library: Library): void {
    this.libraries.set(library.name, library);
    for (const [name, definition] of library.functions) {
      if (!this.functions.has(name.toLowerCase())) this.functions.set(name.toLowerCase(), definition);
    }
  }
}
