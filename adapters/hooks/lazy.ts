// Most of a client's files are never used by one test. speed-ups.ts puts these in place of their imports.

type Create = (command: object, resp: unknown) => (...args: unknown[]) => unknown;

/** Stands for a module that is only ever asked for its exports. `load` also puts the real one in its place. */
const lazyModule = (load: () => object): object => new Proxy({}, { get: (_, name) => Reflect.get(load(), name) });

interface CommandFile {
  readonly folder: string;
  readonly id: string;
  readonly require: (id: string) => { default: object };
}

const FILE = Symbol('file');
const fileOf = (value: unknown): CommandFile | undefined => (value as { [FILE]?: CommandFile } | undefined)?.[FILE];
const commandIn = ({ id, require }: CommandFile): object => require(id).default;

const asCommand: ProxyHandler<CommandFile> = {
  get: (file, name) => (name === FILE ? file : name === 'toJSON' ? undefined : Reflect.get(commandIn(file), name)),
  set: (file, name, value) => Reflect.set(commandIn(file), name, value),
  has: (file, name) => Reflect.has(commandIn(file), name),
  ownKeys: (file) => Reflect.ownKeys(commandIn(file)),
  getOwnPropertyDescriptor: (file, name) => Reflect.getOwnPropertyDescriptor(commandIn(file), name),
};

/** node-redis has a file for each of its hundreds of commands. */
const lazyCommand = (folder: string, id: string, require: CommandFile['require']): { default: object } => ({
  default: new Proxy({ folder, id, require }, asCommand),
});

/** Makes a command's method at its first call. */
const lazyMethods =
  (create: Create): Create =>
  (command, resp) => {
    let method: ReturnType<Create> | undefined;
    return function (this: unknown, ...args) {
      const file = method ? undefined : fileOf(command);
      return (method ??= create(file ? commandIn(file) : command, resp)).apply(this, args);
    };
  };

/** node-redis spells out its options, and so its modules' commands, to tell whether it has seen them before. */
function nameIfLazy(value: unknown): unknown {
  const file = fileOf(value);
  return file ? file.folder + file.id : value;
}

/** What the rewritten files see as `$$lazy`. */
export const lazy = { module: lazyModule, command: lazyCommand, methods: lazyMethods, name: nameIfLazy };
