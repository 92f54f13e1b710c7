// Tells the core of a cluster or of sentinels before the client dials them, and honours ioredis-mock's options.
// Our nodes announce addresses that can be dialled, so `natMap` is given no effect.
import { expectCluster, expectSentinels, locateClientsOf, type Address, type Destination } from '../../src/core';
import { dialledAddress, type ConnectOptions } from '../runtime/network';
import { applyMockOptions, hasMockOptions, type MockOptions, refuseMockInternals } from './ioredis-mock';
import { aroundConstructor, type ClassFile, type Hooks } from './wrap';

interface Options extends ConnectOptions, MockOptions {
  name?: string;
  sentinels?: ConnectOptions[];
  Connector?: unknown;
}

interface ClusterOptions {
  keyPrefix?: string | Buffer;
  redisOptions?: Options;
}

interface Client {
  options: Options;
  parseOptions(...args: unknown[]): void;
}

const SENTINEL_PORT = 26379;

const sentinelsOf = ({ sentinels }: Options): Address[] =>
  Array.isArray(sentinels)
    ? sentinels.map(({ host, port }) => dialledAddress({ host, port: port || SENTINEL_PORT }))
    : [];

function findMaster(options: Options): Address | undefined {
  const sentinels = sentinelsOf(options);
  return sentinels.length > 0 && options.name ? expectSentinels(sentinels, options.name) : undefined;
}

function locate({ options }: Client): Destination | undefined {
  if (options.Connector) return undefined;
  const [address] = sentinelsOf(options);
  return address ? { address, sentinel: options.name } : { address: dialledAddress(options) };
}

function hookClient({ default: { prototype } }: { default: { prototype: Client } }): void {
  const { parseOptions } = prototype;
  prototype.parseOptions = function (...args) {
    parseOptions.apply(this, args);
    const master = findMaster(this.options);
    if (hasMockOptions(this.options))
      this.options = applyMockOptions(master ?? dialledAddress(this.options), this.options);
  };
  refuseMockInternals(prototype);
  locateClientsOf(prototype, locate);
}

function hookCluster(file: ClassFile<[unknown, ClusterOptions?]>, load: (file: string) => unknown): void {
  const prototype = file.default.prototype as { natMapper(node: unknown): unknown };
  const { natMapper } = prototype;
  prototype.natMapper = (node) => natMapper.call({ options: {} }, node);
  refuseMockInternals(prototype);
  const addressesOf = (nodes: unknown[]): Address[] => {
    const util = load('built/cluster/util.js') as { normalizeNodeOptions(nodes: unknown[]): ConnectOptions[] };
    return util.normalizeNodeOptions(nodes).map(dialledAddress);
  };
  locateClientsOf(prototype, ({ startupNodes }: { startupNodes?: unknown[] }) =>
    startupNodes?.length ? { address: addressesOf(startupNodes)[0] } : undefined,
  );

  aroundConstructor(file, (construct, nodes, options) => {
    // The client has its own way of refusing these.
    if (!Array.isArray(nodes) || nodes.length === 0) return construct(nodes, options);
    const addresses = addressesOf(nodes);
    expectCluster(addresses);
    const given = options?.redisOptions;
    if (!given || !hasMockOptions(given)) return construct(nodes, options);
    const redisOptions = applyMockOptions(addresses[0], given, { keyPrefix: options.keyPrefix || given.keyPrefix });
    return construct(nodes, { ...options, redisOptions });
  });
}

function hookSentinelConnector(file: { default: { prototype: { sentinelNatResolve(node: unknown): unknown } } }): void {
  file.default.prototype.sentinelNatResolve = (node) => node;
}

export const ioredisHooks: Hooks = {
  'built/Redis.js': hookClient,
  'built/redis/index.js': hookClient, // ioredis 4
  'built/cluster/index.js': hookCluster,
  'built/connectors/SentinelConnector/index.js': hookSentinelConnector,
};
