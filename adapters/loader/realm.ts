import type { Context, Script } from 'node:vm';
import { compileScript } from './code-cache';
import { builtin, folderOf, fs, processCache, vm } from './host';

export type Globals = Readonly<Record<string, unknown>>;

/** Changes a file's source before it is compiled. */
export type Rewrite = (file: string, source: string) => string;

export type Run = (file: string, module: { exports: unknown }, require: (id: string) => unknown) => void;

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
  const names = `Array BigInt Error Infinity Int32Array JSON Map Math NaN Number Object Promise Proxy Reflect Set String
    Symbol Uint32Array globalThis parseInt`.split(/\s+/);
  const language = Object.fromEntries(names.map((name) => [name, Reflect.get(globalThis, name)]));
  // Under jsdom, a Buffer is no instance of the global Uint8Array.
  return { ...language, Buffer, Uint8Array: Object.getPrototypeOf(Buffer) };
}

const sandbox = findSandbox();
const locals = sandbox ? sandboxGlobals() : {};

/**
 * When a long function returns, V8 takes it for a busy one and compiles it to machine code, which for the core takes
 * longer than running it. A file runs only once, so a long one leaves by throwing its own `module`.
 */
const LONG_FILE = 16_000;
const endOf = (source: string): string => (source.length > LONG_FILE ? '\n;throw module }) })' : '\n}) })');

/**
 * Returns a function that runs a CommonJS file, with `globals` in place of the real ones. The code runs in the test's
 * realm, so that `instanceof` holds, yet is compiled once for all of a process's tests.
 */
export function createRunner(globals: Globals, rewrite?: Rewrite): Run {
  const scope = { ...locals, ...globals };
  const values = Object.values(scope);
  // The parentheses tell V8 that a function is about to run, so that it is not parsed twice.
  const head = `(function (${Object.keys(scope).join()}) { return (function (exports, require, module, __filename, __dirname) {`;
  const scripts = processCache<Script>(head);

  function compile(file: string): Script {
    const original = fs.readFileSync(file, 'utf8');
    const source = rewrite?.(file, original) ?? original;
    const script = compileScript(head + source + endOf(source), head, {
      filename: file,
      columnOffset: -head.length,
      importModuleDynamically: vm.constants?.USE_MAIN_CONTEXT_DEFAULT_LOADER,
    });
    scripts.set(file, script);
    return script;
  }

  return (file, module, require) => {
    const script = scripts.get(file) ?? compile(file);
    const bind = (sandbox ? script.runInContext(sandbox) : script.runInThisContext()) as (
      ...values: unknown[]
    ) => ModuleBody;
    try {
      bind(...values).call(module.exports, module.exports, require, module, file, folderOf(file));
    } catch (thrown) {
      if (thrown !== module) throw thrown;
    }
  };
}
