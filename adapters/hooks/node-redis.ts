// Tells the core of a cluster or of sentinels before the client dials them, and which server each client is for.
// Our nodes announce addresses that can be dialled, so `nodeAddressMap` is given no effect.
import {
  DEFAULT_PORT,
  expectCluster,
  expectSentinels,
  locateClientsOf,
  locateWrapper,
  parseAddress,
  type Address,
  type Destination,
} from '../../src/core';
import { dialledAddress, type ConnectOptions } from '../runtime/network';
import { aroundConstructor, type ClassFile, type Hooks } from './wrap';

interface NodeOptions {
  url?: string;
  socket?: ConnectOptions;
}

interface Mapped {
  nodeAddressMap?: unknown;
}

interface ClusterOptions extends Mapped {
  rootNodes?: NodeOptions[];
  defaults?: NodeOptions;
}

interface SentinelOptions extends Mapped {
  name?: string;
  sentinelRootNodes?: ConnectOptions[];
}

const unmapped = <T extends Mapped>(options: T): T => ({ ...options, nodeAddressMap: undefined });

function addressOfNode(node: NodeOptions, defaults?: NodeOptions): Address {
  const url = node.url ?? defaults?.url;
  return url ? parseAddress(url) : dialledAddress({ port: DEFAULT_PORT, ...defaults?.socket, ...node.socket });
}

function hookCluster(file: ClassFile<[ClusterOptions | undefined, ...unknown[]]>): void {
  aroundConstructor(file, (construct, options, ...rest) => {
    expectCluster(options?.rootNodes?.map((node) => addressOfNode(node, options.defaults)) ?? []);
    return construct(options && unmapped(options), ...rest);
  });
}

interface SentinelFile {
  default: { factory(config: unknown): (options: SentinelOptions) => unknown };
}

function hookSentinel(file: SentinelFile): void {
  const { factory } = file.default;
  file.default.factory = (config) => {
    const create = factory.call(file.default, config);
    return (options) => {
      const { name, sentinelRootNodes } = options;
      if (name && sentinelRootNodes?.length) expectSentinels(sentinelRootNodes.map(dialledAddress), name);
      return create(unmapped(options));
    };
  };
}

interface Made<Options> {
  /** What `create` gives inherits from this, as do the results of `withTypeMapping` and its like. */
  _self?: object;
  duplicate?(overrides?: Options): Made<Options>;
}

interface Maker<Options> {
  create(options?: Options, ...rest: unknown[]): Made<Options>;
  prototype: Made<Options>;
}

/** For the classes that keep their options private, which are therefore noted as each instance is made. */
function locateMade<Options>(maker: Maker<Options>, locate: (options: Options) => Destination | undefined): void {
  const { create, prototype } = maker;
  const { duplicate } = prototype;
  const given = new WeakMap<object, Options>();
  const note = (made: Made<Options>, options = {} as Options): Made<Options> => {
    given.set(made._self ?? made, options);
    locateClientsOf(made._self ?? made, () => locate(options));
    return made;
  };
  maker.create = (options, ...rest) => note(create.call(maker, options, ...rest), options);
  if (!duplicate) return;
  prototype.duplicate = function (overrides) {
    return note(duplicate.call(this, overrides), { ...given.get(this._self ?? this), ...overrides } as Options);
  };
}

const locateNode = (options: NodeOptions): Destination => ({ address: addressOfNode(options) });

const locateCluster = ({ rootNodes, defaults }: ClusterOptions): Destination | undefined =>
  rootNodes?.[0] && { address: addressOfNode(rootNodes[0], defaults) };

const locateSentinel = ({ sentinelRootNodes: nodes, name }: SentinelOptions): Destination | undefined =>
  nodes?.[0] && { address: dialledAddress(nodes[0]), sentinel: name };

/** Has `getServer` take what a method or a getter gives: a client's other interface, which keeps the client private. */
function locateView(prototype: object, name: string): void {
  const descriptor = Object.getOwnPropertyDescriptor(prototype, name);
  if (!descriptor) return;
  const kind = descriptor.get ? 'get' : 'value';
  const give = descriptor[kind] as () => object;
  function giveLocated(this: object): object {
    const view = give.call(this);
    locateWrapper(view, this);
    return view;
  }
  Object.defineProperty(prototype, name, { ...descriptor, [kind]: giveLocated });
}

function hookClient({ default: { prototype } }: { default: { prototype: object } }): void {
  // By now the client has merged its `url` into `socket`.
  locateClientsOf(prototype, ({ options }: { options?: NodeOptions }) => locateNode({ socket: options?.socket }));
  for (const name of ['legacy', 'v4']) locateView(prototype, name);
}

interface Redis3Client {
  options: { stream?: unknown };
  connection_options: ConnectOptions;
}

export const nodeRedisHooks: Hooks = {
  'index.js': (file: { RedisClient: { prototype: object } }) =>
    locateClientsOf(file.RedisClient.prototype, ({ options, connection_options }: Redis3Client) =>
      options.stream ? undefined : { address: dialledAddress(connection_options) },
    ),
  'dist/lib/client/index.js': hookClient,
  'dist/lib/client/pool.js': (file: { RedisClientPool: Maker<NodeOptions> }) =>
    locateMade(file.RedisClientPool, locateNode),
  'dist/lib/cluster/index.js': (file: { default: Maker<ClusterOptions> }) => locateMade(file.default, locateCluster),
  'dist/lib/cluster/cluster-slots.js': hookCluster,
  'dist/lib/sentinel/index.js'(file: SentinelFile & { default: Maker<SentinelOptions> }) {
    hookSentinel(file);
    locateMade(file.default, locateSentinel);
  },
};
