import { error } from '../../kernel/commands/errors';
import type { Call } from '../../kernel/dispatch';
import type { InfoFields } from '../../kernel/module';
import { ReplyError, type Bytes, type Reply } from '../../protocol/reply';
import { PubSub } from '../pubsub/pubsub';
import { announcedAddress, hostOf, type Node, type Shard } from '../replication/shard';
import type { Topology } from '../replication/topology';

/** A master and its replicas, under the name by which some sentinels know them. */
export class Service<N extends Node = Node> {
  readonly sentinels = new Set<N>();

  constructor(
    readonly name: Bytes,
    readonly shard: Shard<N>,
  ) {}

  get quorum(): number {
    return Math.floor(this.sentinels.size / 2) + 1;
  }

  /** Promotes a replica, announces it, and cuts off the clients of both so that they ask again. */
  failover(): void {
    const { master, successor: replica } = this.shard;
    if (!replica) throw new ReplyError('NOGOODSLAVE No suitable replica to promote');
    this.shard.promote(replica);
    const [from, to] = [master, replica].map((node) => `${hostOf(node)} ${node.port}`);
    for (const { server } of this.sentinels) {
      const pubsub = server.get(PubSub);
      pubsub.publish('+failover-end', `master ${this.name} ${from}`);
      pubsub.publish('+switch-master', `${this.name} ${from} ${to}`);
      pubsub.publish('+slave', `slave ${announcedAddress(master)} ${from} @ ${this.name} ${to}`);
    }
    for (const node of [master, replica]) node.dropConnections();
  }
}

/** A server that holds no data and tells clients where the masters are. */
export class Sentinel implements Topology {
  readonly mode = 'sentinel';
  readonly role = 'master';
  readonly replicaCount = 0;
  readonly services = new Map<Bytes, Service>();

  constructor(readonly node: Node) {}

  describeRole(): Reply {
    return ['sentinel', [...this.services.keys()]];
  }

  info(section: string): InfoFields | undefined {
    if (section !== 'sentinel') return undefined;
    const masters = [...this.services.values()].map(({ name, shard: { master, replicas }, sentinels }, index) => [
      `master${index}`,
      `name=${name},status=${master.isStopped ? 'odown' : 'ok'},address=${announcedAddress(master)},slaves=${replicas.length},sentinels=${sentinels.size}`,
    ]);
    return { sentinel_masters: masters.length, sentinel_tilt: 0, ...Object.fromEntries(masters) };
  }

  refuse({ command: { name } }: Call): ReplyError | undefined {
    return name === 'publish' ? error('Only HELLO messages are accepted by Sentinel instances.') : undefined;
  }
}
