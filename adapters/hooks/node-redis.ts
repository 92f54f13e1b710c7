// Tells the core of a cluster or of sentinels before the client dials them.
// Our nodes announce addresses that can be dialled, so `nodeAddressMap` is given no effect.
import { DEFAULT_PORT, expectCluster, expectSentinels, parseAddress, type Address } from '../../src/core';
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

function hookSentinel(file: { default: { factory(config: unknown): (options: SentinelOptions) => unknown } }): void {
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

export const nodeRedisHooks: Hooks = {
  'dist/lib/cluster/cluster-slots.js': hookCluster,
  'dist/lib/sentinel/index.js': hookSentinel,
};
