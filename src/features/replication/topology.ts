import type { Client } from '../../kernel/client';
import type { Call } from '../../kernel/dispatch';
import type { Attachment, InfoFields } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import type { Switch } from '../../kernel/switchboard';
import { ReplyError, type Reply } from '../../protocol/reply';
import { divideIntoSlots } from '../../types/slots';

/** A server's place among others. Without one it is a lone master. */
export interface Topology {
  readonly mode: 'standalone' | 'cluster' | 'sentinel';
  readonly role: 'master' | 'replica';
  readonly replicaCount: number;
  /** Those within `min-replicas-max-lag`. */
  readonly goodReplicaCount?: number;
  /** How many replicas have all that a client wrote. */
  acknowledgements?(client: Client): number;
  /** The reply to ROLE. */
  describeRole(): Reply;
  /** Fields that replace or join those of one section of INFO, which is named in lower case. */
  info(section: string): InfoFields | undefined;
  /** Why a command may not run on this node. Also asked as a transaction or a script is about to run one. */
  refuse(call: Call): ReplyError | undefined;
  /** The client has closed, or has sent RESET. */
  release?(client: Client): void;
  /** Why commands that must run together may not run on this node. */
  redirect?(client: Client, calls: readonly Pick<Call, 'command' | 'args'>[]): ReplyError | undefined;
}

/** Holds a server's topology, and refuses what that or the want of replicas forbids. */
export class Placement implements Attachment {
  topology?: Topology = undefined;
  private readonly routing: Switch;
  private readonly replicaCheck: Switch;

  constructor(private readonly server: Server) {
    this.routing = server.around('route', (call) => call.proceedUnless(this.topology?.refuse(call)));
    this.replicaCheck = server.around('durability', (call) => this.checkReplicas(call));
  }

  join(topology: Topology): void {
    this.topology = topology;
    this.routing.set(true);
    if (topology.mode === 'cluster') divideIntoSlots(this.server);
  }

  update(): void {
    const { config } = this.server;
    this.replicaCheck.set(config['min-replicas-to-write'] > 0 && config['min-replicas-max-lag'] > 0);
  }

  info(section: string): InfoFields | undefined {
    return this.topology?.info(section);
  }

  release(client: Client): void {
    this.topology?.release?.(client);
  }

  private checkReplicas(call: Call): Reply {
    const { role, goodReplicaCount = 0 } = this.topology ?? {};
    if (role === 'replica' || goodReplicaCount >= this.server.config['min-replicas-to-write'] || !call.has('write'))
      return call.proceed();
    return call.refuse(new ReplyError('NOREPLICAS Not enough good replicas to write.'));
  }
}

export const topologyOf = (server: Server): Topology | undefined => server.get(Placement).topology;

export const isInCluster = (server: Server): boolean => topologyOf(server)?.mode === 'cluster';
