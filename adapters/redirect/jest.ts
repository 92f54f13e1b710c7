// Jest loads modules itself. A mock would take the place of the user's own `jest.mock` and be passed over by
// `requireActual`, so the clients are replaced beneath the mocks, where Jest has Node compile a file.
import type { Context, Script } from 'node:vm';
import { vm } from '../loader/host';
import { clientAt, mayBeClient } from '../packages';
import { jestGlobals } from '../runtime/jest-file';
import { bootFile } from './entry';
import { guardGlide, isGlideFile } from './glide';
import { interceptUntil } from './intercept';

interface CompileOptions {
  filename?: string;
  parsingContext?: Context;
}

type ModuleBody = (module: { exports: unknown }, exports: unknown, require: (id: string) => unknown) => void;

interface Boot {
  loadEntry(name: 'register'): (file: string) => unknown;
}

/** Before version 30, Jest compiles a script that gives an object with the module's function under this name. */
const WRAPPER = 'Object.<anonymous>';

const realm = globalThis;
const isOurs = (context: Context): boolean => vm.runInContext('globalThis', context) === realm;
const isClient = (file: string): boolean => mayBeClient(file) && !!clientAt(file);
const isChanged = (file: string | undefined): file is string => !!file && (isClient(file) || isGlideFile(file));

/** It asks Jest for the adapters again, so that a reset of modules gives a new copy of the client. */
const standIn =
  (file: string): ModuleBody =>
  (module, _, require) => {
    module.exports = (require(bootFile()) as Boot).loadEntry('register')(file);
  };

const withGlideGuard = (body: ModuleBody): ModuleBody =>
  function (this: unknown, module, ...rest) {
    body.call(this, module, ...rest);
    guardGlide(module.exports);
  };

const bodyOf = (file: string, compile: () => ModuleBody): ModuleBody =>
  isClient(file) ? standIn(file) : withGlideGuard(compile());

/** Redirects the clients of this test file. Returns a function that tells when the file is over. */
export function redirectInJest(): () => boolean {
  const { jest, afterAll } = jestGlobals();
  const intercept = interceptUntil(jest.isEnvironmentTornDown ?? (() => false));

  intercept(vm, 'compileFunction', (args, proceed) => {
    const { filename, parsingContext } = (args[2] ?? {}) as CompileOptions;
    if (!isChanged(filename) || !parsingContext || !isOurs(parsingContext)) return proceed(args);
    return bodyOf(filename, () => proceed(args) as ModuleBody);
  });

  intercept(vm, 'Script', (args, proceed) => {
    const script = proceed(args) as Script;
    const { filename } = (args[1] ?? {}) as CompileOptions;
    if (!isChanged(filename) || !String(args[0]).startsWith(`({"${WRAPPER}"`)) return script;
    const runInContext = script.runInContext.bind(script);
    script.runInContext = (context, options) =>
      isOurs(context)
        ? { [WRAPPER]: bodyOf(filename, () => (runInContext(context, options) as Record<string, ModuleBody>)[WRAPPER]) }
        : runInContext(context, options);
    return script;
  });

  if (jest.isEnvironmentTornDown) return jest.isEnvironmentTornDown;
  let isOver = false;
  afterAll(() => void (isOver = true));
  return () => isOver;
}
