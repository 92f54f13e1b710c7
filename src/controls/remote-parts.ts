// What handle-parts.ts has, as promises.
import { plainChoice } from './handle-parts';
import type { ClockControls, ClusterMaster, NodeControls, ReplicaControls } from './handle-types';
import type { PerformLater } from './operations';
import type { Promised, RemoteCluster, RemoteSentinel } from './remote-types';
import type { MasterDescription, NodeDescription } from './topologies';

export const remoteClock = (perform: PerformLater): Promised<ClockControls> => ({
  now: () => perform('clock.now'),
  advance: (milliseconds) => perform('clock.advance', milliseconds),
  freeze: (at) => perform('clock.freeze', typeof at === 'object' ? Number(at) : at),
  unfreeze: () => perform('clock.unfreeze'),
});

const remoteNode = (perform: PerformLater, { host, port, key }: NodeDescription): Promised<NodeControls> => ({
  host,
  port,
  call: (...args) => perform('node.call', key, args),
  dropConnections: () => perform('node.dropConnections', key),
  stop: () => perform('node.stop', key),
  start: () => perform('node.start', key),
});

const remoteReplica = (perform: PerformLater, node: NodeDescription): Promised<ReplicaControls> => ({
  ...remoteNode(perform, node),
  lag: () => perform('replica.lag', node.key),
  catchUp: () => perform('replica.catchUp', node.key),
});

export function remoteCluster(perform: PerformLater): RemoteCluster {
  const master = (node: MasterDescription): Promised<ClusterMaster> => ({
    ...remoteNode(perform, node),
    slots: node.slots,
    replicas: node.replicas.map((replica) => remoteReplica(perform, replica)),
  });
  return {
    get masters() {
      return perform('cluster.masters').then((nodes) => nodes.map(master));
    },
    get replicas() {
      return perform('cluster.masters').then((nodes) => nodes.flatMap((node) => master(node).replicas));
    },
    slotOf: (key) => perform('cluster.slotOf', key),
    masterOf: (slotOrKey) => perform('cluster.masterOf', slotOrKey).then(master),
    moveSlot: (slotOrKey, to) => perform('cluster.moveSlot', slotOrKey, plainChoice(to)),
    failover: (choice) => perform('cluster.failover', plainChoice(choice)),
  };
}

export function remoteSentinel(perform: PerformLater): RemoteSentinel {
  const node = (description: NodeDescription): Promised<NodeControls> => remoteNode(perform, description);
  return {
    get name() {
      return perform('sentinel.describe').then(({ name }) => name);
    },
    get master() {
      return perform('sentinel.describe').then(({ master }) => node(master));
    },
    get replicas() {
      return perform('sentinel.describe').then(({ replicas }) => replicas.map((each) => remoteReplica(perform, each)));
    },
    get sentinels() {
      return perform('sentinel.describe').then(({ sentinels }) => sentinels.map(node));
    },
    failover: () => perform('sentinel.failover'),
  };
}
