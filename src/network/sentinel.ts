import { fromText } from '../protocol/bytes';
import { Sentinel, Service } from '../features/sentinel/sentinel';
import { sentinelTable } from '../features/sentinel/commands';
import { Replication, Shard } from '../features/replication/shard';
import type { Address } from './address';
import type { Deployment, Layout } from './deployment';
import type { Endpoint } from './endpoint';
import { endpointAt, ownEndpoint } from './registry';
import { checkKind, controlsOf, distinct, spawn, takeContents, type NodeControls } from './nodes';

export interface SentinelControls {
  /** The name by which the sentinels know the master. */
  readonly name: string;
  /** The master as it is now. */
  readonly master: NodeControls;
  readonly replicas: NodeControls[];
  readonly sentinels: NodeControls[];
  /** Promotes the replica, announces it and drops the connections to both. */
  failover(): void;
}

export class SentinelLayout implements Layout {
  readonly kind = 'sentinel';
  readonly service: Service<Endpoint>;
  readonly controls: SentinelControls;

  constructor(name: string, shard: Shard<Endpoint>) {
    const service = (this.service = new Service(fromText(name), shard));
    for (const node of shard.nodes) node.server.topology = new Replication(shard, node);
    this.controls = {
      name,
      get master() {
        return controlsOf(shard.master);
      },
      get replicas() {
        return shard.replicas.map(controlsOf);
      },
      get sentinels() {
        return [...service.sentinels].map(controlsOf);
      },
      failover: () => service.failover(),
    };
  }

  get masters(): Endpoint[] {
    return [this.service.shard.master];
  }

  masterOf(): Endpoint {
    return this.service.shard.master;
  }

  reset(): void {
    for (const sentinel of this.service.sentinels) sentinel.reset();
  }
}

/** The master and the replica get addresses of their own. */
function form(name: string, sentinel: Endpoint): Deployment {
  const master = ownEndpoint();
  master.server.acceptsAnyCredentials = sentinel.server.acceptsAnyCredentials;
  // The first name takes over what a test has set up at the sentinel's address: its clock, faults, logs and outage.
  const isFirst = sentinel.deployment.layout.kind === 'standalone';
  const { deployment } = isFirst ? sentinel : master;
  const handOver = takeContents(isFirst ? [sentinel] : []);
  if (isFirst) {
    deployment.add(master);
    deployment.remove(sentinel);
  }
  const shard = new Shard(master);
  shard.replicas.push(spawn(deployment, master));
  if (isFirst && sentinel.isStopped) {
    for (const node of shard.nodes) node.stop();
    sentinel.start();
  }
  deployment.layout = new SentinelLayout(name, shard);
  handOver(deployment);
  return deployment;
}

const serviceAt = ({ server: { topology } }: Endpoint, name: string): Service | undefined =>
  topology instanceof Sentinel ? topology.services.get(fromText(name)) : undefined;

/** Sees to it that sentinels answer at a client's addresses, and know a master by the name that it will ask for. */
export function ensureSentinels(addresses: Address[], name: string): Deployment {
  const sentinels = distinct(addresses).map(endpointAt);
  for (const node of sentinels) checkKind(node, 'sentinel');
  const known = sentinels.map((node) => serviceAt(node, name)).find(Boolean);
  const deployment = known ? (known.shard.master as Endpoint).deployment : form(name, sentinels[0]);
  const { service } = deployment.layout as SentinelLayout;
  for (const node of sentinels) {
    const { server } = node;
    if (node.deployment.layout.kind === 'standalone') {
      takeContents([node])(deployment);
      node.deployment = deployment;
    }
    if (!(server.topology instanceof Sentinel)) {
      // The settings were meant for the servers that hold data, and a client gives their password to no sentinel.
      if (server.presets.has('requirepass')) server.preset(new Map([['requirepass', '']]));
      server.presets = new Map();
      server.topology = new Sentinel(node);
      server.commands = sentinelTable();
    }
    if (serviceAt(node, name)) continue;
    (server.topology as Sentinel).services.set(service.name, service);
    service.sentinels.add(node);
  }
  return deployment;
}
