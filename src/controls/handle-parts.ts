import type {
  ClockControls,
  ClusterControls,
  ClusterMaster,
  MasterChoice,
  NodeControls,
  ReplicaControls,
  SentinelControls,
} from './handle-types';
import type { Perform } from './operations';
import type { MasterDescription, NodeDescription } from './topologies';

export const clockControls = (perform: Perform): ClockControls => ({
  now: () => perform('clock.now'),
  advance: (milliseconds) => perform('clock.advance', milliseconds),
  freeze: (at) => perform('clock.freeze', typeof at === 'object' ? Number(at) : at),
  unfreeze: () => perform('clock.unfreeze'),
});

const nodeControls = (perform: Perform, { host, port, key }: NodeDescription): NodeControls => ({
  host,
  port,
  call: (...args) => perform('node.call', key, args),
  dropConnections: () => perform('node.dropConnections', key),
  stop: () => perform('node.stop', key),
  start: () => perform('node.start', key),
});

const replicaControls = (perform: Perform, node: NodeDescription): ReplicaControls => ({
  ...nodeControls(perform, node),
  lag: () => perform('replica.lag', node.key),
  catchUp: () => perform('replica.catchUp', node.key),
});

/** Without the methods of a master that `masters` gave. */
export const plainChoice = (choice?: MasterChoice): MasterChoice | undefined =>
  choice && (typeof choice === 'object' ? { host: choice.host, port: choice.port } : choice);

/** Throws if there is no cluster. */
export function clusterControls(perform: Perform): ClusterControls {
  const master = (node: MasterDescription): ClusterMaster => ({
    ...nodeControls(perform, node),
    slots: node.slots,
    replicas: node.replicas.map((replica) => replicaControls(perform, replica)),
  });
  perform('cluster.masters');
  return {
    get masters() {
      return perform('cluster.masters').map(master);
    },
    get replicas() {
      return perform('cluster.masters').flatMap((node) => master(node).replicas);
    },
    slotOf: (key) => perform('cluster.slotOf', key),
    masterOf: (slotOrKey) => master(perform('cluster.masterOf', slotOrKey)),
    moveSlot: (slotOrKey, to) => perform('cluster.moveSlot', slotOrKey, plainChoice(to)),
    failover: (choice) => perform('cluster.failover', plainChoice(choice)),
  };
}

/** Throws if there is no sentinel. */
export const sentinelControls = (perform: Perform): SentinelControls => ({
  name: perform('sentinel.describe').name,
  get master() {
    return nodeControls(perform, perform('sentinel.describe').master);
  },
  get replicas() {
    return perform('sentinel.describe').replicas.map((node) => replicaControls(perform, node));
  },
  get sentinels() {
    return perform('sentinel.describe').sentinels.map((node) => nodeControls(perform, node));
  },
  failover: () => perform('sentinel.failover'),
});
