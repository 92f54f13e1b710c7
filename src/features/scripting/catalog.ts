import type { Bytes } from '../../protocol/reply';
import type { Scripts } from './scripts';
import type { ServerState } from '../../kernel/server-state';
import { error } from '../../kernel/commands/errors';
import { loadLibrary, type Library, type LuaFunction } from './library-loader';
import { Sandbox } from './sandbox';

type Sources = Scripts['libraries'];

/** Keyed by a server's library sources, which FUNCTION FLUSH replaces, so that the Lua state goes with them. */
const catalogs = new WeakMap<Sources, Catalog>();

/** The loaded form of a server's libraries. Snapshots and replicas bring source alone, which loads when it is needed. */
export class Catalog {
  readonly sandbox: Sandbox;
  private readonly loaded = new Map<Bytes, Library>();
  /** By lower-case name. */
  private readonly functions = new Map<Bytes, LuaFunction>();

  constructor(
    server: ServerState,
    readonly sources: Sources = new Map(),
  ) {
    this.sandbox = new Sandbox(server);
    catalogs.set(sources, this);
  }

  static of(server: ServerState): Catalog {
    const { libraries } = server.scripts;
    return catalogs.get(libraries) ?? new Catalog(server, libraries);
  }

  get functionCount(): number {
    return this.libraries.reduce((total, library) => total + library.functions.size, 0);
  }

  get libraries(): Library[] {
    this.catchUp();
    return [...this.loaded.values()];
  }

  find(name: Bytes): LuaFunction | undefined {
    const known = this.functions.get(name.toLowerCase());
    if (known && this.isCurrent(known.library)) return known;
    this.catchUp();
    return this.functions.get(name.toLowerCase());
  }

  load(code: Bytes): Library {
    return loadLibrary(code, this.sandbox.globals);
  }

  /** Adds libraries in place of any of the same names: all of them, or none if a function's name is taken. */
  install(libraries: Library[]): void {
    if (this.loaded.size !== this.sources.size) this.catchUp();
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
    for (const name of replaced) this.unlink(name);
    for (const library of libraries) this.link(library);
  }

  private isCurrent({ name, code }: Library): boolean {
    return this.sources.get(name) === code;
  }

  private catchUp(): void {
    for (const library of this.loaded.values()) if (!this.isCurrent(library)) this.unlink(library.name);
    for (const [name, code] of this.sources) if (!this.loaded.has(name)) this.link(this.load(code));
  }

  private link(library: Library): void {
    this.sources.set(library.name, library.code);
    this.loaded.set(library.name, library);
    for (const [name, definition] of library.functions) {
      if (!this.functions.has(name.toLowerCase())) this.functions.set(name.toLowerCase(), definition);
    }
  }

  private unlink(library: Bytes): void {
    for (const name of this.loaded.get(library)?.functions.keys() ?? []) this.functions.delete(name.toLowerCase());
    this.loaded.delete(library);
  }
}
