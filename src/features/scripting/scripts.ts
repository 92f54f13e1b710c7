import { sha1 } from '../../data/digest';
import type { Attachment, Extras, InfoFields } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import type { Bytes } from '../../protocol/reply';
import { RdbError } from '../../rdb/codes';
import { MAX_EVICTABLE } from './behaviours';
import { Catalog } from './catalog';
import type { Sandbox } from './sandbox';

/** The Lua that a server holds. Its extras are `function` libraries, and bodies from SCRIPT LOAD (`script`) or `eval`. */
export class Scripts implements Attachment {
  /** The Lua state of scripts, which goes with their bodies. */
  sandbox?: Sandbox = undefined;
  /** Undefined until there is need of one. */
  functions?: Catalog = undefined;
  /** Script bodies by SHA-1. */
  private readonly bodies = new Map<string, Bytes>();
  private evicted = 0;
  /** The least recently used comes first. */
  private readonly evictable = new Set<string>();
  private lastUsed = '';

  constructor(private readonly server: Server) {}

  get catalog(): Catalog {
    return (this.functions ??= new Catalog(this.server));
  }

  private get librarySources(): Bytes[] {
    return [...(this.functions?.libraries.values() ?? [])].map(({ code }) => code);
  }

  body(sha: Bytes): Bytes | undefined {
    return this.bodies.get(sha) ?? this.bodies.get(sha.toLowerCase());
  }

  add(sha: string, body: Bytes, isEvictable: boolean): void {
    if (this.bodies.has(sha)) return;
    this.bodies.set(sha, body);
    if (!isEvictable) return;
    this.evictable.add((this.lastUsed = sha));
    if (this.evictable.size <= MAX_EVICTABLE.in(this.server)) return;
    const [oldest] = this.evictable;
    this.evictable.delete(oldest);
    this.bodies.delete(oldest);
    this.evicted++;
  }

  noteUse(sha: string): void {
    if (sha !== this.lastUsed && this.evictable.delete(sha)) this.evictable.add((this.lastUsed = sha));
  }

  clearBodies(): void {
    this.sandbox = undefined;
    this.bodies.clear();
    this.evictable.clear();
  }

  info(section: string): InfoFields | undefined {
    if (section === 'stats') return { evicted_scripts: this.evicted };
    if (section !== 'memory') return undefined;
    return {
      number_of_cached_scripts: this.bodies.size,
      number_of_functions: this.functions?.functionCount ?? 0,
      number_of_libraries: this.functions?.libraries.size ?? 0,
    };
  }

  resetStats(): void {
    this.evicted = 0;
  }

  reset(): void {
    this.clearBodies();
    this.functions = undefined;
  }

  save(extras: Extras, withCaches: boolean): void {
    extras.set('function', this.librarySources);
    if (!withCaches) return;
    extras.set(
      'script',
      [...this.bodies].flatMap(([sha, body]) => (this.evictable.has(sha) ? [] : [body])),
    );
    extras.set(
      'eval',
      [...this.evictable].map((sha) => this.bodies.get(sha) as Bytes),
    );
  }

  load(extras: Extras, withCaches: boolean): () => void {
    const [wanted, held] = [extras.get('function') ?? [], this.librarySources];
    let { functions } = this;
    if (wanted.length > 0 && !this.server.modules.commands.named('function')) {
      throw new RdbError(`it holds function libraries, which ${this.server.profile.name} does not have`);
    }
    const isOutdated = functions !== undefined && functions.sandbox.profile !== this.server.profile;
    if (isOutdated || wanted.length !== held.length || wanted.some((code, index) => code !== held[index])) {
      functions = new Catalog(this.server);
      functions.restore(wanted, true);
    }
    return () => {
      this.functions = functions;
      if (this.sandbox?.profile !== this.server.profile) this.sandbox = undefined;
      if (!withCaches) return;
      this.clearBodies();
      for (const kind of ['script', 'eval'])
        for (const body of extras.get(kind) ?? []) this.add(sha1(body), body, kind === 'eval');
    };
  }
}
