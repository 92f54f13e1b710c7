import { plainHost } from '../../data/hosts';
import type { Client } from '../../kernel/client';
import type { Call } from '../../kernel/dispatch';
import type { InfoFields } from '../../kernel/module';
import { ReplyError, type Reply } from '../../protocol/reply';
import { PubSub } from '../pubsub/pubsub';
import { hostOf, type Node, type Shard } from './shard';
import type { Topology } from './topology';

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
        if (call.command.name === 'publish') this.broadcast((pubsub) => pubsub.publish(channel, message));
        if (call.command.name === 'spublish') this.replicate((pubsub) => pubsub.publishToShard(channel, message));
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

  get goodReplicaCount(): number {
    const longest = this.node.server.config['min-replicas-max-lag'];
    return this.followers.filter((node) => this.shard.secondsBehind(node) <= longest).length;
  }

  acknowledgements(client: Client): number {
    return this.followers.filter((node) => this.shard.hasWritesOf(node, client)).length;
  }

  /** Where a client finds a node: by the way that it came here, which is memory or one set of TCP ports. */
  placeOf(node: Node, client = this.node.server.executing): [host: string, port: number] {
    const [, host, port] = /^(.*):(\d+)$/.exec(client?.origin.link?.localAddress ?? '') ?? [];
    const [ports] = [...this.node.tcpPorts].find(([, own]) => own === Number(port)) ?? [];
    return ports ? [plainHost(host), node.tcpPorts.get(ports) ?? 0] : [hostOf(node), node.port];
  }

  describeRole(): Reply {
    const { master } = this.shard;
    if (this.role === 'master')
      return ['master', 0, this.followers.map((node) => [...this.placeOf(node).map(String), '0'])];
    return ['slave', ...this.placeOf(master), master.isStopped ? 'connect' : 'connected', 0];
  }

  info(section: string): InfoFields | undefined {
    if (section !== 'replication') return undefined;
    const { master } = this.shard;
    if (this.role === 'replica') {
      const [host, port] = this.placeOf(master);
      return {
        role: 'slave',
        master_host: host,
        master_port: port,
        master_link_status: master.isStopped ? 'down' : 'up',
        slave_read_only: 1,
      };
    }
    const replicas = this.followers.map((node, index) => {
      const [host, port] = this.placeOf(node);
      return [`slave${index}`, `ip=${host},port=${port},state=online,offset=0,lag=${this.shard.secondsBehind(node)}`];
    });
    return { role: 'master', connected_slaves: replicas.length, ...Object.fromEntries(replicas) };
  }

  refuse(call: Call): ReplyError | undefined {
    if (this.role === 'master') return undefined;
    this.shard.mirror(this.node);
    return call.has('write') ? new ReplyError("READONLY You can't write against a read only replica.") : undefined;
  }

  /** Passes a PUBLISH on to the other nodes that hear it. */
  protected broadcast(publish: (pubsub: PubSub) => void): void {
    this.replicate(publish);
  }

  private get followers(): Node[] {
    return this.role === 'master' ? this.shard.liveReplicas : [];
  }

  private replicate(publish: (pubsub: PubSub) => void): void {
    for (const node of this.followers) this.shard.deliver(node, () => publish(node.server.get(PubSub)));
  }
}
