import { isSlot, SLOT_COUNT, slotOf } from '../data/slot';
import { fromText } from '../protocol/bytes';
import type { Bytes } from '../protocol/reply';
import { clusterTable } from '../features/cluster/handlers';
import { ClusterMember, memberOf } from '../features/cluster/member';
import { Shard } from '../features/replication/shard';
import { SlotMap, type SlotRange } from '../features/cluster/slots';
import { addressKey, type Address } from './address';
import type { Deployment, Layout } from './deployment';
import type { Endpoint } from './endpoint';
import { entriesOf, writeEntries } from './entries';
import { assign, endpointAt, findEndpoint } from './registry';
import { misuse } from '../data/usage';
import { checkKind, controlsOf, distinct, spawn, takeContents, type NodeControls } from './nodes';

const MASTER_COUNT = 3;

export interface ClusterMaster extends NodeControls {
  /** The slots that it serves, as inclusive ranges. */
  readonly slots: SlotRange[];
}

/** A master, by its index in `masters` or as that gave it. */
export type MasterChoice = number | { readonly port: number; readonly host: string };

export interface ClusterControls {
  /** The three masters as they are now. */
  readonly masters: ClusterMaster[];
  /** A key's hash slot. */
  slotOf(key: string): number;
  /** The master that serves a slot, or a key's slot. */
  masterOf(slotOrKey: number | string): ClusterMaster;
  /** Moves a slot, or a key's slot, with its keys to another master: by default the next. */
  moveSlot(slotOrKey: number | string, to?: MasterChoice): void;
  /** Has a replica take over from a master, by default the first, which becomes its replica. */
  failover(master?: MasterChoice): void;
}

function toSlot(slotOrKey: number | string): number {
  if (typeof slotOrKey === 'string') return slotOf(fromText(slotOrKey));
  if (Number.isInteger(slotOrKey) && isSlot(slotOrKey)) return slotOrKey;
  throw misuse(`there is no slot ${slotOrKey}; they run from 0 to ${SLOT_COUNT - 1}`);
}

export class ClusterLayout implements Layout {
  readonly kind = 'cluster';
  readonly controls: ClusterControls;
  private readonly slots: SlotMap<Endpoint>;

  constructor(
    private readonly deployment: Deployment,
    masters: Endpoint[],
  ) {
    const slots = (this.slots = new SlotMap(masters.map((master) => new Shard(master))));
    for (const shard of slots.shards) this.enlist(shard, shard.master);
    const describe = (shard: Shard<Endpoint>): ClusterMaster => ({
      ...controlsOf(shard.master),
      slots: slots.rangesOf(shard),
    });
    this.controls = {
      get masters() {
        return slots.shards.map(describe);
      },
      slotOf: toSlot,
      masterOf: (slotOrKey) => describe(slots.ownerOf(toSlot(slotOrKey))),
      moveSlot: (slotOrKey, to) => this.moveSlot(toSlot(slotOrKey), to),
      failover: (master = 0) => this.failover(this.shardOf(master)),
    };
  }

  get masters(): Endpoint[] {
    return this.slots.shards.map((shard) => shard.master);
  }

  masterOf(key: Bytes): Endpoint {
    return this.slots.ownerOf(slotOf(key)).master;
  }

  reset(): void {
    this.slots.spreadEvenly();
    for (const node of this.slots.nodes) memberOf(node).redirectWaiting();
  }

  private enlist(shard: Shard<Endpoint>, node: Endpoint): void {
    node.server.topology = new ClusterMember(this.slots, shard, node);
    node.server.commands = clusterTable();
  }

  private shardOf(choice: MasterChoice): Shard<Endpoint> {
    const { shards } = this.slots;
    const shard =
      typeof choice === 'number' ? shards[choice] : shards.find(({ master }) => master === findEndpoint(choice));
    if (!shard) throw misuse(`expected one of the cluster's masters, or an index from 0 to ${shards.length - 1}`);
    return shard;
  }

  private moveSlot(slot: number, to: MasterChoice | undefined): void {
    const { shards } = this.slots;
    const source = this.slots.ownerOf(slot);
    const target = this.shardOf(to ?? (shards.indexOf(source) + 1) % shards.length);
    if (target === source) return;
    const { server } = source.master;
    const [db] = server.databases;
    const entries = server.turn(() => entriesOf(db)).filter(({ key }) => slotOf(key) === slot);
    this.slots.assign(slot, target);
    for (const node of source.nodes) memberOf(node).redirectWaiting();
    server.turn(() => entries.forEach(({ key }) => db.delete(key)));
    writeEntries(this.deployment, entries);
  }

  private failover(shard: Shard<Endpoint>): void {
    let [replica] = shard.liveReplicas;
    if (!replica) {
      replica = spawn(this.deployment, shard.master);
      shard.replicas.push(replica);
      this.enlist(shard, replica);
    }
    memberOf(replica).takeOver();
  }
}

/** Makes a cluster of the first addresses, adding masters up to three. Keys that were there go to their slots. */
function form(addresses: Address[]): Deployment {
  const masters = addresses.slice(0, MASTER_COUNT).map(endpointAt);
  const stray = masters.find(({ server }) => server.databases.some((db) => db.id > 0 && db.size > 0));
  if (stray) throw misuse(`${addressKey(stray.address)} holds keys outside database 0, so it cannot become a cluster`);
  const handOver = takeContents([...masters]);
  const [{ deployment }, ...others] = masters;
  for (const node of others) deployment.add(node);
  while (masters.length < MASTER_COUNT) masters.push(spawn(deployment, masters[0]));
  if (masters[0].isStopped) for (const node of masters) node.stop();
  deployment.layout = new ClusterLayout(deployment, masters);
  handOver(deployment);
  return deployment;
}

/** Sees to it that a cluster client's starting addresses all lead to one cluster. */
export function ensureCluster(startingAddresses: Address[]): Deployment {
  const addresses = distinct(startingAddresses);
  const known = addresses.flatMap((address) => findEndpoint(address) ?? []);
  for (const node of known) checkKind(node, 'cluster');
  const deployment = known.find((node) => node.deployment.layout.kind === 'cluster')?.deployment ?? form(addresses);
  const { masters } = deployment.layout;
  addresses.forEach((address, index) => {
    const node = findEndpoint(address);
    if (node?.deployment.layout.kind === 'cluster') return;
    if (node) {
      takeContents([node])(deployment);
      node.deployment = deployment;
    }
    assign(address, masters[index % masters.length]);
  });
  return deployment;
}
