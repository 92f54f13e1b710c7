import { processCache } from '../loader/host';

type Callable = (...args: never[]) => unknown;
export type Around = (args: unknown[], proceed: (args: unknown[]) => unknown) => unknown;

/** `key` tells two targets' functions of one name apart. */
export type Intercept = (target: object, name: string, around: Around, key?: string) => void;

// Holds the last Jest file's realm alive, but only until the next one registers.
const undos = processCache<() => void>('interceptions');

/**
 * Returns a function that surrounds one of Node's own functions or classes, until `isOver`. Node's modules are shared
 * by all the Jest files of a process, so each interception removes itself and replaces an earlier file's.
 */
export function interceptUntil(isOver: () => boolean): Intercept {
  return (target, name, around, key = name) => {
    undos.get(key)?.();
    const original = Reflect.get(target, name) as Callable;
    const run: Around = (args, proceed) => {
      if (!isOver()) return around(args, proceed);
      undo();
      return proceed(args);
    };
    const proxy = new Proxy(original, {
      apply: (_, self, args) => run(args, (given) => Reflect.apply(original, self, given)),
      construct: (_, args, newTarget) => run(args, (given) => Reflect.construct(original, given, newTarget)) as object,
    });
    const undo = (): void => {
      if (Reflect.get(target, name) === proxy) Reflect.set(target, name, original);
    };
    Reflect.set(target, name, proxy);
    undos.set(key, undo);
  };
}
