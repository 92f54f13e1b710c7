import { expectSentinels } from './network/announce';
import type { Destination } from './network/clients';
import { ensureCluster } from './network/cluster';
import { toShape, type ClusterShape } from './network/cluster-shape';
import type { Endpoint } from './network/endpoint';
import { SHARED_OPTIONS, toSetup, type Options, type Setup } from './network/options';
import { endpointAt, findEndpoint } from './network/registry';
import { checkOptions, misuse } from './data/usage';
import { RedisDouble } from './redis-double';

export interface ServerOptions extends Options {
  /** Makes it a cluster now, without waiting for a cluster client. `replicas` are for each master. */
  cluster?: boolean | Partial<ClusterShape>;
  /** Makes it a sentinel now, and gives the controls of the master that has this name. */
  sentinel?: string;
}

export const SERVER_OPTIONS = [...SHARED_OPTIONS, 'cluster', 'sentinel'];

/** Comes before a server is made, so that bad options leave none behind. */
export function checkServerOptions(control: string, options: ServerOptions): void {
  checkOptions(control, options, SERVER_OPTIONS);
  const { cluster, sentinel } = options;
  if (cluster && cluster !== true) toShape(cluster);
  if (sentinel === undefined) return;
  if (typeof sentinel !== 'string' || sentinel === '') throw misuse("sentinel must be a master's name");
  if (cluster) throw misuse('a server cannot be both a cluster and a sentinel');
}

const handles = new WeakMap<Endpoint, RedisDouble>();

export function handleOf(endpoint: Endpoint): RedisDouble {
  let handle = handles.get(endpoint);
  if (!handle) handles.set(endpoint, (handle = new RedisDouble(endpoint.address)));
  return handle;
}

export function setUp(endpoint: Endpoint, { cluster, sentinel }: ServerOptions, setup: Setup): RedisDouble {
  // Before it becomes a cluster or a sentinel, so that a refusal changes nothing.
  if (cluster || sentinel !== undefined) endpoint.deployment.prepare(setup, 'own');
  if (cluster) ensureCluster([endpoint.address], cluster === true ? undefined : toShape(cluster));
  const master = sentinel === undefined ? endpoint : endpointAt(expectSentinels([endpoint.address], sentinel));
  const target = master.deployment === endpoint.deployment ? endpoint : master;
  const handle = handleOf(target);
  target.deployment.prepare(setup, 'own')();
  return handle;
}

export function serverAt({ address, sentinel }: Destination, options: ServerOptions = {}): RedisDouble {
  checkServerOptions('getServer', options);
  const setup = toSetup(options, findEndpoint(address)?.deployment.own);
  return setUp(endpointAt(address), { sentinel, ...options }, setup);
}
