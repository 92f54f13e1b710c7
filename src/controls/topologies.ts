import { isSlot, SLOT_COUNT, slotOf } from '../data/slot';
import { misuse } from '../data/usage';
import type { SlotMap, SlotRange } from '../features/cluster/slots';
import type { Replication } from '../features/replication/replication';
import type { Shard } from '../features/replication/shard';
import { topologyOf } from '../features/replication/topology';
import type { Service } from '../features/sentinel/sentinel';
import { addressKey } from '../network/address';
import type { ClusterLayout } from '../network/cluster';
import type { Layout } from '../network/deployment';
import type { Endpoint } from '../network/endpoint';
import { findEndpoint } from '../network/registry';
import { nodesAndSentinels, SentinelLayout } from '../network/sentinel';
import { fromText, toText } from '../protocol/bytes';
import { callOn, type Argument, type CallResult } from './call';
import type { MasterChoice } from './handle-types';
import type { Scope } from './scope';

export interface NodeDescription {
  readonly host: string;
  readonly port: number;
  /** What the `node.` operations know it by. */
  readonly key: string;
}

export interface MasterDescription extends NodeDescription {
  readonly slots: SlotRange[];
  readonly replicas: NodeDescription[];
}

export interface ServiceDescription {
  readonly name: string;
  readonly master: NodeDescription;
  readonly replicas: NodeDescription[];
  readonly sentinels: NodeDescription[];
}

function layoutOf({ url, deployment: { layout } }: Scope, kind: 'cluster' | 'sentinel'): Layout {
  if (layout.kind === kind) return layout;
  throw misuse(
    `${url} is not a ${kind} yet; create a ${kind} client for it first, or pass the ${kind} option to getServer() or createServer()`,
  );
}

const clusterOf = (scope: Scope): ClusterLayout => layoutOf(scope, 'cluster') as ClusterLayout;
const serviceOf = (scope: Scope): Service<Endpoint> => (layoutOf(scope, 'sentinel') as SentinelLayout).service;

const describe = ({ host, port, address }: Endpoint): NodeDescription => ({ host, port, key: addressKey(address) });

const describeMaster = (slots: SlotMap<Endpoint>, shard: Shard<Endpoint>): MasterDescription => ({
  ...describe(shard.master),
  slots: slots.rangesOf(shard),
  replicas: shard.replicas.map(describe),
});

function nodeAt({ deployment }: Scope, key: string): Endpoint {
  const node = nodesAndSentinels(deployment).find(({ address }) => addressKey(address) === key);
  if (!node) throw misuse(`there is no node at ${key}`);
  return node;
}

function setLag(scope: Scope, key: string, change: 'lag' | 'catchUp'): void {
  const node = nodeAt(scope, key);
  const { role, shard } = topologyOf(node.server) as Replication;
  if (change === 'lag' && role !== 'replica') throw misuse(`${key} is not a replica now, so it cannot lag`);
  shard[change](node);
}

function toSlot(slotOrKey: number | string): number {
  if (typeof slotOrKey === 'string') return slotOf(fromText(slotOrKey));
  if (Number.isInteger(slotOrKey) && isSlot(slotOrKey)) return slotOrKey;
  throw misuse(`there is no slot ${slotOrKey}; they run from 0 to ${SLOT_COUNT - 1}`);
}

function shardOf({ shards }: SlotMap<Endpoint>, choice: MasterChoice): Shard<Endpoint> {
  const shard =
    typeof choice === 'number' ? shards[choice] : shards.find(({ master }) => master === findEndpoint(choice));
  if (!shard) throw misuse(`expected one of the cluster's masters, or an index from 0 to ${shards.length - 1}`);
  return shard;
}

export const TOPOLOGY_OPERATIONS = {
  'node.call': (scope: Scope, key: string, args: Argument[]): CallResult => callOn(nodeAt(scope, key), args),
  'node.dropConnections': (scope: Scope, key: string): void => nodeAt(scope, key).dropConnections(),
  'node.stop': (scope: Scope, key: string): void => nodeAt(scope, key).stop(),
  'node.hang': (scope: Scope, key: string): void => nodeAt(scope, key).hang(),
  'node.start': (scope: Scope, key: string): void => nodeAt(scope, key).start(),
  'replica.lag': (scope: Scope, key: string): void => setLag(scope, key, 'lag'),
  'replica.catchUp': (scope: Scope, key: string): void => setLag(scope, key, 'catchUp'),

  'cluster.masters'(scope: Scope): MasterDescription[] {
    const { slots } = clusterOf(scope);
    return slots.shards.map((shard) => describeMaster(slots, shard));
  },
  'cluster.slotOf': (_: Scope, key: string): number => toSlot(key),
  'cluster.masterOf'(scope: Scope, slotOrKey: number | string): MasterDescription {
    const { slots } = clusterOf(scope);
    return describeMaster(slots, slots.ownerOf(toSlot(slotOrKey)));
  },
  'cluster.moveSlot'(scope: Scope, slotOrKey: number | string, to?: MasterChoice): void {
    const cluster = clusterOf(scope);
    const { slots } = cluster;
    const slot = toSlot(slotOrKey);
    const next = (slots.shards.indexOf(slots.ownerOf(slot)) + 1) % slots.shards.length;
    cluster.moveSlot(slot, shardOf(slots, to ?? next));
  },
  'cluster.failover'(scope: Scope, master: MasterChoice = 0): void {
    const cluster = clusterOf(scope);
    cluster.failover(shardOf(cluster.slots, master));
  },

  'sentinel.describe'(scope: Scope): ServiceDescription {
    const { name, shard, sentinels } = serviceOf(scope);
    return {
      name: toText(name),
      master: describe(shard.master),
      replicas: shard.replicas.map(describe),
      sentinels: [...sentinels].map(describe),
    };
  },
  'sentinel.failover': (scope: Scope): void => serviceOf(scope).failover(),
};
