import { builtin, fs, processCache, withRealDisk } from './host';
import { createRunner, type Globals, type Rewrite, type Run } from './realm';
import { resolve } from './resolve';

const { isBuiltin } = builtin('node:module') as typeof import('node:module');
const jsonTexts = processCache<string>('json');

/** What the files of one package see of the world. */
export interface Environment {
  readonly run: Run;
  /** Stand-ins for the modules of these names, without `node:`. Each is given the file that requires it. */
  readonly modules: ReadonlyMap<string, (from: string) => unknown>;
}

export function createEnvironment(
  globals: Globals,
  modules: Record<string, (from: string) => unknown>,
  rewrite?: Rewrite,
): Environment {
  return { run: createRunner(globals, rewrite), modules: new Map(Object.entries(modules)) };
}

function readJson(file: string): unknown {
  let text = jsonTexts.get(file);
  if (text === undefined) jsonTexts.set(file, (text = fs.readFileSync(file, 'utf8')));
  return JSON.parse(text);
}

/** A CommonJS module cache of its own, apart from Node's and the test runner's. */
export class ModuleLoader {
  private readonly modules = new Map<string, { exports: unknown }>();

  constructor(
    private readonly environmentOf: (file: string) => Environment,
    /** Gives what the file is to export. */
    private readonly onEvaluated?: (file: string, exports: unknown) => unknown,
  ) {}

  load(file: string): unknown {
    const loaded = this.modules.get(file);
    if (loaded) return loaded.exports;
    const module = { exports: {} as unknown };
    this.modules.set(file, module);
    try {
      if (file.endsWith('.json')) module.exports = readJson(file);
      // Bun resolves some of the clients' dependencies to ES modules, which it can require.
      else if (file.endsWith('.mjs')) module.exports = builtin(file);
      else this.evaluate(file, module);
    } catch (error) {
      this.modules.delete(file);
      throw error;
    }
    return module.exports;
  }

  private evaluate(file: string, module: { exports: unknown }): void {
    const { run, modules } = this.environmentOf(file);
    // A part that is loaded on first use is required again on every use.
    const files = new Map<string, string>();
    const find = (id: string): unknown => {
      const standIn = modules.get(id.startsWith('node:') ? id.slice('node:'.length) : id);
      if (standIn) return standIn(file);
      if (isBuiltin(id)) return builtin(id);
      const target = resolve(id, file);
      const exports = this.load(target);
      files.set(id, target);
      return exports;
    };
    let isEvaluated = false;
    const require = (id: string): unknown => {
      const target = files.get(id);
      if (target !== undefined) return this.load(target);
      return isEvaluated ? withRealDisk(() => find(id)) : find(id);
    };
    run(file, module, require);
    isEvaluated = true;
    if (this.onEvaluated) module.exports = this.onEvaluated(file, module.exports);
  }
}
