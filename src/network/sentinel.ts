import { Users } from '../features/acl/users';
import { Replication } from '../features/replication/replication';
import { Shard } from '../features/replication/shard';
import { Placement, topologyOf } from '../features/replication/topology';
import { sentinelTable } from '../features/sentinel/commands';
import { Sentinel, Service } from '../features/sentinel/sentinel';
import { fromText } from '../protocol/bytes';
import type { Address } from './address';
import type { Deployment, Layout } from './deployment';
import type { Endpoint } from './endpoint';
import { checkKind, distinct, spawn, takeContents } from './nodes';
import { endpointAt, ownEndpoint } from './registry';

export class SentinelLayout implements Layout {
  readonly kind = 'sentinel';
  readonly service: Service<Endpoint>;

  constructor(name: string, shard: Shard<Endpoint>) {
    this.service = new Service(fromText(name), shard);
    for (const node of shard.nodes) node.server.get(Placement).join(new Replication(shard, node));
  }

  get masters(): Endpoint[] {
    return [this.service.shard.master];
  }

  masterOf(): Endpoint {
    return this.service.shard.master;
  }

  followVersion(): void {
    for (const { server } of this.service.sentinels) {
      server.become(this.service.shard.master.server.profile);
      server.commands = sentinelTable(server);
    }
  }

  reset(): void {
    const { shard, sentinels } = this.service;
    for (const replica of shard.replicas) shard.catchUp(replica);
    for (const sentinel of sentinels) sentinel.reset();
  }
}

export const nodesAndSentinels = ({ nodes, layout }: Deployment): Endpoint[] => [
  ...nodes,
  ...(layout instanceof SentinelLayout ? layout.service.sentinels : []),
];

/** The master and the replica get addresses of their own. */
function form(name: string, sentinel: Endpoint): Deployment {
  const master = ownEndpoint();
  master.server.get(Users).standsIn = sentinel.server.get(Users).standsIn;
  // The first name takes over what a test has set up at the sentinel's address: its clock, faults, logs and outage.
  const isFirst = sentinel.deployment.layout.kind === 'standalone';
  const { deployment } = isFirst ? sentinel : master;
  const handOver = takeContents(isFirst ? [sentinel] : []);
  if (isFirst) {
    deployment.add(master);
    deployment.remove(sentinel);
  }
  const shard = new Shard(master);
  shard.add(spawn(deployment, master));
  if (isFirst) {
    for (const node of shard.nodes) node.shareOutage(sentinel);
    sentinel.start();
  }
  deployment.layout = new SentinelLayout(name, shard);
  handOver(deployment);
  return deployment;
}

function serviceAt({ server }: Endpoint, name: string): Service | undefined {
  const topology = topologyOf(server);
  return topology instanceof Sentinel ? topology.services.get(fromText(name)) : undefined;
}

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
    if (!(topologyOf(server) instanceof Sentinel)) {
      // The settings were meant for the servers that hold data, and a client gives their password to no sentinel.
      server.settings.forgetStartUp();
      server.get(Placement).join(new Sentinel(node));
    }
    if (serviceAt(node, name)) continue;
    (topologyOf(server) as Sentinel).services.set(service.name, service);
    service.sentinels.add(node);
    node.joins.emit();
  }
  deployment.layout.followVersion?.();
  return deployment;
}
