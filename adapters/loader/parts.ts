import { path } from './host';
import { createEnvironment, ModuleLoader } from './modules';

const environment = createEnvironment({}, {});
const key = Symbol.for(`redis-double parts ${__dirname}`);
const loader = ((globalThis as Record<symbol, ModuleLoader | undefined>)[key] ??= new ModuleLoader(() => environment));

/**
 * Loads a built part of the core; the build turns each import of src/ into this call. Jest's own `require` would
 * compile the core again for each test file, make a second copy of its classes after `jest.resetModules()`, and refuse
 * to load a part between two tests.
 */
export function loadPart(name: string): unknown {
  return loader.load(path.join(__dirname, 'parts', `${name}.js`));
}
