// Tells the core of a cluster or of sentinels before the client dials them, and honours ioredis-mock's `data` option.
// Our nodes announce addresses that can be dialled, so `natMap` is given no effect.
import { hostAndPort } from '../../src/data/hosts';
import { getServer, type PlainData } from '../../src/index';
import type { Address } from '../../src/network/address';
import { expectCluster, expectSentinels } from '../../src/network/announce';
import { addressOf, type ConnectOptions } from '../runtime/network';
import { aroundConstructor, type ClassFile, type Hooks } from './wrap';

interface Options extends ConnectOptions {
  data?: PlainData;
  db?: number;
  keyPrefix?: string | Buffer;
  name?: string;
  sentinels?: ConnectOptions[];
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

function seed(address: Address, data: PlainData, { keyPrefix, db }: Options): void {
  if (typeof data !== 'object' || Array.isArray(data)) {
    throw new TypeError('redis-double: the data option is an object of keys and their values');
  }
  const prefixed = Object.entries(data).map(([key, value]) => [`${keyPrefix ?? ''}${key}`, value]);
  const server = getServer('path' in address ? address.path : hostAndPort(address.host, address.port));
  server.seed(Object.fromEntries(prefixed) as PlainData, { db: db ?? 0 });
}

function findMaster({ sentinels, name }: Options): Address | undefined {
  if (!Array.isArray(sentinels) || sentinels.length === 0 || !name) return undefined;
  return expectSentinels(
    sentinels.map(({ host, port }) => addressOf({ host, port: port || SENTINEL_PORT })),
    name,
  );
}

function hookClient({ default: { prototype } }: { default: { prototype: Client } }): void {
  const { parseOptions } = prototype;
  prototype.parseOptions = function (...args) {
    parseOptions.apply(this, args);
    const master = findMaster(this.options);
    if (!this.options.data) return;
    // Left among the options, the data would be seeded again by `duplicate()`.
    const { data, ...options } = this.options;
    this.options = options;
    seed(master ?? addressOf(options), data, options);
  };
}

function hookCluster(file: ClassFile<[unknown, ClusterOptions?]>, load: (file: string) => unknown): void {
  const prototype = file.default.prototype as { natMapper(node: unknown): unknown };
  const { natMapper } = prototype;
  prototype.natMapper = (node) => natMapper.call({ options: {} }, node);

  aroundConstructor(file, (construct, nodes, options) => {
    // The client has its own way of refusing these.
    if (!Array.isArray(nodes) || nodes.length === 0) return construct(nodes, options);
    const util = load('built/cluster/util.js') as { normalizeNodeOptions(nodes: unknown[]): ConnectOptions[] };
    const addresses = util.normalizeNodeOptions(nodes).map(addressOf);
    expectCluster(addresses);
    const { data, ...redisOptions } = options?.redisOptions ?? {};
    if (!data) return construct(nodes, options);
    seed(addresses[0], data, { keyPrefix: options?.keyPrefix || redisOptions.keyPrefix });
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
