import { slotOf } from '../data/slot';
import { misuse } from '../data/usage';
import { ClusterMember, memberOf } from '../features/cluster/member';
import { SlotMap } from '../features/cluster/slots';
import { Shard } from '../features/replication/shard';
import { Placement } from '../features/replication/topology';
import type { Bytes } from '../protocol/reply';
import { addressKey, type Address } from './address';
import type { Deployment, Layout } from './deployment';
import type { Endpoint } from './endpoint';
import { DEFAULT_SHAPE, type ClusterShape } from './cluster-shape';
import { entriesOf, writeEntries } from './entries';
import { checkKind, distinct, spawn, takeContents } from './nodes';
import { assign, endpointAt, findEndpoint } from './registry';

const announceNodes = ({ nodes }: Deployment): void => nodes.forEach((node) => node.joins.emit());

export class ClusterLayout implements Layout {
  readonly kind = 'cluster';
  readonly slots: SlotMap<Endpoint>;

  constructor(
    private readonly deployment: Deployment,
    masters: Endpoint[],
    /** As it was formed. */
    readonly shape: ClusterShape,
  ) {
    this.slots = new SlotMap(masters.map((master) => new Shard(master)));
    for (const shard of this.slots.shards) this.enlist(shard, shard.master);
    for (let round = 0; round < shape.replicas; round++) for (const shard of this.slots.shards) this.addReplica(shard);
  }

  get masters(): Endpoint[] {
    return this.slots.shards.map((shard) => shard.master);
  }

  masterOf(key: Bytes): Endpoint {
    return this.slots.ownerOf(slotOf(key)).master;
  }

  reset(): void {
    this.slots.spreadEvenly();
    for (const shard of this.slots.shards) for (const replica of shard.replicas) shard.catchUp(replica);
    for (const node of this.slots.nodes) memberOf(node).redirectWaiting();
  }

  moveSlot(slot: number, target: Shard<Endpoint>): void {
    const source = this.slots.ownerOf(slot);
    if (target === source) return;
    const { server } = source.master;
    const [db] = server.databases;
    const entries = server.turn(() => entriesOf(db)).filter(({ key }) => slotOf(key) === slot);
    this.slots.assign(slot, target);
    for (const node of source.nodes) memberOf(node).redirectWaiting();
    server.turn(() => entries.forEach(({ key }) => db.delete(key)));
    writeEntries(this.deployment, entries);
  }

  failover(shard: Shard<Endpoint>): void {
    const replica = shard.successor ?? this.addReplica(shard);
    announceNodes(this.deployment);
    memberOf(replica).takeOver();
  }

  private addReplica(shard: Shard<Endpoint>): Endpoint {
    const replica = spawn(this.deployment, shard.master);
    shard.add(replica);
    this.enlist(shard, replica);
    return replica;
  }

  private enlist(shard: Shard<Endpoint>, node: Endpoint): void {
    node.server.get(Placement).join(new ClusterMember(this.slots, shard, node));
  }
}

/** Makes a cluster of the first addresses, adding the nodes that its shape needs. Keys that were there go to their slots. */
function form(addresses: Address[], shape: ClusterShape): Deployment {
  const masters = addresses.slice(0, shape.masters).map(endpointAt);
  const stray = masters.find(({ server }) => server.databases.some((db) => db.id > 0 && db.size > 0));
  if (stray) throw misuse(`${addressKey(stray.address)} holds keys outside database 0, so it cannot become a cluster`);
  const handOver = takeContents([...masters]);
  const [{ deployment }, ...others] = masters;
  for (const node of others) deployment.add(node);
  while (masters.length < shape.masters) masters.push(spawn(deployment, masters[0]));
  deployment.layout = new ClusterLayout(deployment, masters, shape);
  for (const node of deployment.nodes) node.shareOutage(masters[0]);
  handOver(deployment);
  return deployment;
}

/** Sees to it that a cluster client's starting addresses all lead to one cluster, of a shape if one is given. */
export function ensureCluster(startingAddresses: Address[], shape?: ClusterShape): Deployment {
  const addresses = distinct(startingAddresses);
  const known = addresses.flatMap((address) => findEndpoint(address) ?? []);
  for (const node of known) checkKind(node, 'cluster');
  const deployment =
    known.find((node) => node.deployment.layout.kind === 'cluster')?.deployment ??
    form(addresses, shape ?? DEFAULT_SHAPE);
  const { masters, shape: actual } = deployment.layout as ClusterLayout;
  if (shape && (shape.masters !== actual.masters || shape.replicas !== actual.replicas)) {
    throw misuse(
      `${addressKey(addresses[0])} is a cluster of { masters: ${actual.masters}, replicas: ${actual.replicas} } already; ` +
        'give the cluster option before any cluster client is made',
    );
  }
  addresses.forEach((address, index) => {
    // Even an address that is new to this process may have data, in a file.
    const node = endpointAt(address);
    if (node.deployment.layout.kind === 'cluster') return;
    takeContents([node])(deployment);
    node.deployment = deployment;
    assign(address, masters[index % masters.length]);
  });
  announceNodes(deployment);
  return deployment;
}
