import { sha1 } from '../../data/digest';
import type { Call } from '../../kernel/dispatch';
import { Keyspace } from '../../kernel/keyspace';
import type { InfoFields } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import { fromText } from '../../protocol/bytes';
import { ReplyError, type Reply } from '../../protocol/reply';
import { PubSub } from '../pubsub/pubsub';
import type { Topology } from './topology';

/** A server as other nodes and their clients know it. */
export interface Node {
  readonly server: Server;
  readonly host: string;
  readonly port: number;
  readonly isStopped: boolean;
  dropConnections(): void;
}

export const hostOf = ({ host }: Node): string => (host === 'localhost' ? '127.0.0.1' : host);
export const announcedAddress = (node: Node): string => `${hostOf(node)}:${node.port}`;
export const idOf = (node: Node): string => sha1(fromText(announcedAddress(node)));

/** A master and its replicas. A replica holds no copy: it reads its master's data, so it never lags. */
export class Shard<N extends Node = Node> {
  readonly id: string;
  replicas: N[] = [];
  /** How many failovers it has had. */
  epoch = 0;

  constructor(public master: N) {
    this.id = sha1(idOf(master));
  }

  get nodes(): N[] {
    return [this.master, ...this.replicas];
  }

  get liveReplicas(): N[] {
    return this.replicas.filter((replica) => !replica.isStopped);
  }

  /** Brings a replica up to date. The master does the expiring. */
  mirror({ server }: Node): void {
    const source = this.master.server;
    source.turn(() => server.databases.forEach((db) => (db.keyspace = source.databases[db.id].keyspace)));
    server.attachments.load(source.attachments.save(false), false);
  }

  /** The master becomes a replica. As in Redis, the functions carry over and the script cache does not. */
  promote(replica: N): void {
    const demoted = this.master;
    this.mirror(replica);
    this.master = replica;
    this.replicas = this.replicas.map((node) => (node === replica ? demoted : node));
    this.epoch++;
    for (const db of demoted.server.databases) db.keyspace = new Keyspace();
    for (const db of replica.server.databases) replica.server.expiry.expect(db.keyspace.nextExpiry);
  }
}

/** A node's place in its shard. */
export class Replication implements Topology {
  readonly mode: Topology['mode'] = 'standalone';

  constructor(
    readonly shard: Shard,
    readonly node: Node,
  ) {
    node.server
      .around('observe', (call) => {
        const [, channel, message] = call.args;
        if (call.command.name === 'publish') this.relay(this.audience, (pubsub) => pubsub.publish(channel, message));
        if (call.command.name === 'spublish')
          this.relay(this.followers, (pubsub) => pubsub.publishToShard(channel, message));
        return call.proceed();
      })
      .set(true);
  }

  get role(): Topology['role'] {
    return this.shard.master === this.node ? 'master' : 'replica';
  }

  get replicaCount(): number {
    return this.followers.length;
  }

  describeRole(): Reply {
    const { master } = this.shard;
    if (this.role === 'master') return ['master', 0, this.followers.map((node) => [hostOf(node), `${node.port}`, '0'])];
    return ['slave', hostOf(master), master.port, master.isStopped ? 'connect' : 'connected', 0];
  }

  info(section: string): InfoFields | undefined {
    if (section !== 'replication') return undefined;
    const { master } = this.shard;
    if (this.role === 'replica') {
      const link = master.isStopped ? 'down' : 'up';
      return {
        role: 'slave',
        master_host: hostOf(master),
        master_port: master.port,
        master_link_status: link,
        slave_read_only: 1,
      };
    }
    const replicas = this.followers.map((node, index) => [
      `slave${index}`,
      `ip=${hostOf(node)},port=${node.port},state=online,offset=0,lag=0`,
    ]);
    return { role: 'master', connected_slaves: replicas.length, ...Object.fromEntries(replicas) };
  }

  refuse({ command }: Call): ReplyError | undefined {
    if (this.role === 'master') return undefined;
    this.shard.mirror(this.node);
    return command.isWrite ? new ReplyError("READONLY You can't write against a read only replica.") : undefined;
  }

  /** The nodes whose subscribers hear what is published here. */
  protected get audience(): Node[] {
    return this.followers;
  }

  private get followers(): Node[] {
    return this.role === 'master' ? this.shard.liveReplicas : [];
  }

  private relay(nodes: Node[], publish: (pubsub: PubSub) => void): void {
    for (const node of nodes) if (node !== this.node) publish(node.server.get(PubSub));
  }
}
