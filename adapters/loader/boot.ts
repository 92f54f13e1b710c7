// The one file that the test runner loads; it loads the rest of the build. Jest's own `require` would compile the core
// again for each test file, make a second copy of its classes after `jest.resetModules()`, and refuse to load a heavy
// module between two tests.
import Module from 'node:module';
import { inJest } from '../detection';
import { builtin, path } from './host';
import { createEnvironment, ModuleLoader } from './modules';

// The adapters need the runner's own Module, to reach its mocks.
const environment = createEnvironment({}, { module: () => Module });
const coreFolder = path.join(__dirname, 'core', path.sep);

const engine = new ModuleLoader(() => environment);

/** Called only on Node's own copy of this file, which outlasts Jest's test files. */
export const loadEngineFile = (file: string): unknown => engine.load(file);

/** Jest's files share the part of the core that holds no server, so each finds its code loaded and warm. */
class JestCoreLoader extends ModuleLoader {
  private readonly engineFiles = super.load(`${coreFolder}engine.json`) as string[];
  private readonly outside = builtin(__filename) as { loadEngineFile: typeof loadEngineFile };

  override load(file: string): unknown {
    const isInEngine = this.engineFiles.includes(file.slice(coreFolder.length));
    return isInEngine ? this.outside.loadEngineFile(file) : super.load(file);
  }
}

const holder = globalThis as Record<symbol, ModuleLoader | undefined>;
const core = (holder[Symbol.for(`redis-double ${coreFolder}`)] ??= new (inJest ? JestCoreLoader : ModuleLoader)(
  () => environment,
));

/** The core lasts as long as the realm. The adapters start afresh after a reset of modules, as a real client would. */
class AdapterLoader extends ModuleLoader {
  override load(file: string): unknown {
    return file.startsWith(coreFolder) ? core.load(file) : super.load(file);
  }
}

const adapters = new AdapterLoader(() => environment);

/** The default export of adapters/<name>.ts. */
export function loadEntry(name: string): unknown {
  return (adapters.load(path.join(__dirname, 'adapters', `${name}.js`)) as { default?: unknown }).default;
}
