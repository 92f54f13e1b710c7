import type { Context, Script } from 'node:vm';
import { compileScript } from './code-cache';
import { builtin, fs, path, processCache, vm } from './host';

export type Globals = Readonly<Record<string, unknown>>;

/** Changes the source of the file with this base name before it is compiled. */
export type Rewrite = (name: string, source: string) => string;

type ModuleBody = (exports: unknown, require: unknown, module: unknown, filename: string, dirname: string) => void;

/** The `vm` context that a runner such as Jest evaluates the test in. Node calls a global's getter on that object. */
function findSandbox(): Context | undefined {
  const probe = '__redisDoubleRealm';
  let sandbox: Context | undefined;
  Object.defineProperty(globalThis, probe, {
    configurable: true,
    get(this: object) {
      if (vm.isContext(this)) sandbox = this as Context;
    },
  });
  Reflect.get(globalThis, probe);
  Reflect.deleteProperty(globalThis, probe);
  return sandbox;
}

/** Looking up a global is slow in a sandbox, so the common ones become local variables there. */
function sandboxGlobals(): Globals {
  const { Buffer } = builtin('node:buffer') as typeof import('node:buffer');
  const language = { Array, BigInt, Error, JSON, Map, Math, Number, Object, Promise, Set, String, Symbol, parseInt };
  // Under jsdom, a Buffer is no instance of the global Uint8Array.
  return { ...language, Buffer, Uint8Array: Object.getPrototypeOf(Buffer) };
}

const sandbox = findSandbox();
const locals = sandbox ? sandboxGlobals() : {};

/**
 * Returns a function that turns a CommonJS file into its module function, with `globals` in place of the real ones.
 * The code runs in the test's realm, so that `instanceof` holds, yet is compiled once for all of a process's tests.
 */
export function createCompiler(globals: Globals, rewrite?: Rewrite): (file: string) => ModuleBody {
  const scope = { ...locals, ...globals };
  const values = Object.values(scope);
  const head = `(function (${Object.keys(scope).join()}) { return function (exports, require, module, __filename, __dirname) {`;
  const scripts = processCache<Script>(head);

  return (file) => {
    let script = scripts.get(file);
    if (!script) {
      const source = fs.readFileSync(file, 'utf8');
      script = compileScript(`${head}${rewrite?.(path.basename(file), source) ?? source}\n} })`, head, {
        filename: file,
        columnOffset: -head.length,
        importModuleDynamically: vm.constants?.USE_MAIN_CONTEXT_DEFAULT_LOADER,
      });
      scripts.set(file, script);
    }
    const bind = (sandbox ? script.runInContext(sandbox) : script.runInThisContext()) as (
      ...values: unknown[]
    ) => ModuleBody;
    return bind(...values);
  };
}
