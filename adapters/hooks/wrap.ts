/** Adjusts one file of a client as it loads. `load` gives another file of the same client. */
type Hook = (exports: never, load: (file: string) => unknown) => void;

/** Hooks by the path of their file within the client's package. */
export type Hooks = Readonly<Record<string, Hook>>;

type Constructor<Args extends unknown[]> = new (...args: Args) => object;

export interface ClassFile<Args extends unknown[]> {
  default: Constructor<Args>;
}

/** Surrounds the constructor of a file's class, subclasses included. The class keeps its name, statics and prototype. */
export function aroundConstructor<Args extends unknown[]>(
  file: ClassFile<Args>,
  around: (construct: (...args: Args) => object, ...args: Args) => object,
): void {
  file.default = new Proxy(file.default, {
    construct: (Class, args: Args, newTarget) =>
      around((...given) => Reflect.construct(Class, given, newTarget === file.default ? Class : newTarget), ...args),
  });
  (file.default.prototype as object).constructor = file.default;
}
