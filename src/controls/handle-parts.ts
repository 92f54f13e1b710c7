// Written once for both handles. For `connectServer`, each operation gives a promise, and so does each `then`.
import { checkNoArguments } from '../data/usage';
import type { Undo } from './faults';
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

/** Goes on with an operation's result. */
export type Then = <Result, Next>(result: Result, next: (result: Result) => Next) => Next;

const atOnce: Then = (result, next) => next(result);

export const undoOf = (perform: Perform, ticket: object): Undo =>
  Object.defineProperty(() => perform('undo', ticket), 'hits', { get: () => perform('hits', ticket) }) as Undo;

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
  hang: (...none) => (checkNoArguments('hang', none), perform('node.hang', key)),
  start: () => perform('node.start', key),
});

const replicaControls = (perform: Perform, node: NodeDescription): ReplicaControls => ({
  ...nodeControls(perform, node),
  lag: () => perform('replica.lag', node.key),
  catchUp: () => perform('replica.catchUp', node.key),
});

/** Without the methods of a master that `masters` gave. */
const plainChoice = (choice?: MasterChoice): MasterChoice | undefined =>
  choice && (typeof choice === 'object' ? { host: choice.host, port: choice.port } : choice);

export function clusterControls(perform: Perform, then = atOnce): ClusterControls {
  const master = (node: MasterDescription): ClusterMaster => ({
    ...nodeControls(perform, node),
    slots: node.slots,
    replicas: node.replicas.map((replica) => replicaControls(perform, replica)),
  });
  return {
    get masters() {
      return then(perform('cluster.masters'), (nodes) => nodes.map(master));
    },
    get replicas() {
      return then(perform('cluster.masters'), (nodes) => nodes.flatMap((node) => master(node).replicas));
    },
    slotOf: (key) => perform('cluster.slotOf', key),
    masterOf: (slotOrKey) => then(perform('cluster.masterOf', slotOrKey), master),
    moveSlot: (slotOrKey, to) => perform('cluster.moveSlot', slotOrKey, plainChoice(to)),
    failover: (choice) => perform('cluster.failover', plainChoice(choice)),
  };
}

export const sentinelControls = (perform: Perform, then = atOnce): SentinelControls => ({
  get name() {
    return then(perform('sentinel.describe'), ({ name }) => name);
  },
  get master() {
    return then(perform('sentinel.describe'), ({ master }) => nodeControls(perform, master));
  },
  get replicas() {
    return then(perform('sentinel.describe'), ({ replicas }) => replicas.map((node) => replicaControls(perform, node)));
  },
  get sentinels() {
    return then(perform('sentinel.describe'), ({ sentinels }) => sentinels.map((node) => nodeControls(perform, node)));
  },
  failover: () => perform('sentinel.failover'),
});
