import { SLOT_COUNT } from '../../data/slot';
import { map, verbatim, type Reply } from '../../protocol/reply';
import { idOf, type Node, type Shard } from '../replication/shard';
import type { ClusterMember } from './member';
import type { SlotMap } from './slots';

const BUS_PORT_OFFSET = 10_000;

const epochOf = (slots: SlotMap, shard: Shard): number =>
  slots.shards.indexOf(shard) + 1 + shard.epoch * slots.shards.length;

export function describeSlots(member: ClusterMember): Reply {
  const { slots } = member;
  const describe = (node: Node): Reply => [...member.placeOf(node), idOf(node), map([])];
  return slots.shards
    .flatMap((shard) => slots.rangesOf(shard).map((range) => ({ range, nodes: [shard.master, ...shard.liveReplicas] })))
    .sort((a, b) => a.range[0] - b.range[0])
    .map(({ range, nodes }) => [...range, ...nodes.map(describe)]);
}

export function describeShards(member: ClusterMember): Reply {
  const { slots } = member;
  return slots.shards.map((shard) => {
    const nodes = shard.nodes.map((node) => {
      const [host, port] = member.placeOf(node);
      return map(
        Object.entries({
          id: idOf(node),
          port,
          ip: host,
          endpoint: host,
          role: node === shard.master ? 'master' : 'replica',
          'replication-offset': 0,
          health: node.isStopped ? 'fail' : 'online',
        }).flat(),
      );
    });
    return map(['slots', slots.rangesOf(shard).flat(), 'nodes', nodes]);
  });
}

export function describeNode(member: ClusterMember, shard: Shard, node: Node): string {
  const { slots, node: self } = member;
  const [host, port] = member.placeOf(node);
  const isMaster = node === shard.master;
  const flags = [node === self && 'myself', isMaster ? 'master' : 'slave', node.isStopped && 'fail'].filter(Boolean);
  const ranges = isMaster
    ? slots.rangesOf(shard).map(([first, last]) => (first === last ? first : `${first}-${last}`))
    : [];
  return [
    idOf(node),
    `${host}:${port}@${port + BUS_PORT_OFFSET}`,
    flags.join(','),
    isMaster ? '-' : idOf(shard.master),
    0,
    node === self ? 0 : self.server.stamp,
    epochOf(slots, shard),
    node.isStopped ? 'disconnected' : 'connected',
    ...ranges,
  ].join(' ');
}

export function describeNodes(member: ClusterMember): Reply {
  return verbatim(
    member.slots.shards
      .flatMap((shard) => shard.nodes.map((node) => `${describeNode(member, shard, node)}\n`))
      .join(''),
  );
}

export function describeCluster({ slots, shard }: ClusterMember): Reply {
  const fields = {
    state: 'ok',
    slots_assigned: SLOT_COUNT,
    slots_ok: SLOT_COUNT,
    slots_pfail: 0,
    slots_fail: 0,
    known_nodes: slots.nodes.length,
    size: slots.shards.filter((each) => slots.rangesOf(each).length > 0).length,
    current_epoch: Math.max(...slots.shards.map((each) => epochOf(slots, each))),
    my_epoch: epochOf(slots, shard),
    stats_messages_sent: 0,
    stats_messages_received: 0,
  };
  const lines = Object.entries(fields).map(([name, value]) => `cluster_${name}:${value}\r\n`);
  return verbatim(`${lines.join('')}total_cluster_links_buffer_limit_exceeded:0\r\n`);
}
