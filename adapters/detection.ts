// The marks by which test runners are known. None is an environment variable, as a test's child processes would
// inherit it. The core needs the marks of fake timers too, so those are in its host-time.ts.
import Module from 'node:module';

/** Jest hands its tests a subclass of Module, whose `require` obeys mocks and moduleNameMapper. */
export const inJest = 'createRequire' in Object.getPrototypeOf(Module);

/** Jest's command ends by adding this listener of `exit`, which sets the exit code. */
export const isJestListener = (listener: object): boolean =>
  /code !== 0\) \{\s*process\.exitCode = code;/.test(String(listener));

/** These keep their process alive themselves, or fail a run that ends early. */
export const inVitestOrJasmine = (): boolean => '__vitest_worker__' in globalThis || 'jasmine' in globalThis;

const hasLoaded = (builtin: string): boolean =>
  (process as { moduleLoadList?: string[] }).moduleLoadList?.includes(`NativeModule ${builtin}`) === true;

export const hasLoadedNodeTest = (): boolean => hasLoaded('test');

export const inNodeTest = (): boolean =>
  process.listeners('beforeExit').some((listener) => listener.name === 'exitHandler') &&
  hasLoaded('internal/test_runner/harness');

export const inAva = (): boolean => /[\\/]lib[\\/]worker[\\/]base\.js$/.test(process.argv[1] ?? '');

/** AVA has this listener of `beforeExit` from a file's first hook to its last. */
export const isAvaListener = (listener: { name: string }): boolean => listener.name === 'bound beforeExitHandler';

export interface Mocha {
  prototype: Record<string, unknown>;
  Runner: { prototype: { emit(event: string, ...args: unknown[]): boolean } };
}

export const inMochaCommand = (): boolean =>
  /[\\/](_?mocha(\.js)?|lib[\\/]cli[\\/]cli\.c?js)$/.test(process.argv[1] ?? '');

/** Mocha's command ends by adding this listener of `exit`, which sets the exit code. */
export const isMochaListener = (listener: object): boolean => String(listener).includes('process.exitCode = Math.min(');

/** What Mocha's interfaces define. */
export const hasMochaGlobals = (): boolean => 'it' in globalThis || 'suite' in globalThis;

/** Mocha's class, if it is loaded. This walks all loaded modules. */
export function findMocha(): Mocha | undefined {
  const { cache } = Module.createRequire(__filename);
  const files = Object.keys(cache).filter((file) => /[\\/]lib[\\/]mocha\.c?js$/.test(file));
  return files.map((file) => cache[file]?.exports as Mocha | undefined).find((exports) => exports?.Runner);
}

export const isAutomocked = (exports: object): boolean =>
  Object.values(exports).some((value) => typeof value === 'function' && '_isMockFunction' in value);
