// Tells the core of a cluster or of sentinels before the client dials them.
import { type Address, DEFAULT_PORT, parseAddress } from '../../src/testing/address';
import { expectCluster, expectSentinels } from '../../src/testing/expect';
import { addressOf, type ConnectOptions } from '../runtime/network';
import { aroundConstructor, type ClassFile, type Hooks } from './wrap';

interface NodeOptions {
  url?: string;
  socket?: ConnectOptions;
}

interface ClusterOptions {
  rootNodes?: NodeOptions[];
  defaults?: NodeOptions;
}

interface SentinelOptions {
  name?: string;
  sentinelRootNodes?: ConnectOptions[];
}

function addressOfNode(node: NodeOptions, defaults?: NodeOptions): Address {
  const url = node.url ?? defaults?.url;
  return url ? parseAddress(url) : addressOf({ port: DEFAULT_PORT, ...defaults?.socket, ...node.socket });
}

function hookCluster(file: ClassFile<[ClusterOptions | undefined, ...unknown[]]>): void {
  aroundConstructor(file, (construct, options, ...rest) => {
    expectCluster(options?.rootNodes?.map((node) => addressOfNode(node, options.defaults)) ?? []);
    return construct(options, ...rest);
  });
}

function hookSentinel(file: { default: { factory(config: unknown): (options: SentinelOptions) => unknown } }): void {
  const { factory } = file.default;
  file.default.factory = (config) => {
    const create = factory.call(file.default, config);
    return (options) => {
      const { name, sentinelRootNodes } = options;
      if (name && sentinelRootNodes?.length) expectSentinels(sentinelRootNodes.map(addressOf), name);
      return create(options);
    };
  };
}

export const nodeRedisHooks: Hooks = {
  'dist/lib/cluster/cluster-slots.js': hookCluster,
  'dist/lib/sentinel/index.js': hookSentinel,
};
