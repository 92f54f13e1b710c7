import { slotOf } from '../../data/slot';
import type { Client, ScriptRun } from '../../kernel/client';
import type { Command } from '../../kernel/commands/command';
import { error } from '../../kernel/commands/errors';
import type { Call } from '../../kernel/dispatch';
import type { InfoFields } from '../../kernel/module';
import { push, ReplyError } from '../../protocol/reply';
import { PubSub, subscriptionsOf } from '../pubsub/pubsub';
import { Replication } from '../replication/replication';
import type { Node, Shard } from '../replication/shard';
import { isInCluster, topologyOf } from '../replication/topology';
import type { SlotMap } from './slots';

type Invocation = Pick<Call, 'command' | 'args'>;

/** For a node of a cluster, or one of its clients. */
export function memberOf({ server }: Pick<Client, 'server'>): ClusterMember {
  if (!isInCluster(server)) throw error('This instance has cluster support disabled');
  return topologyOf(server) as ClusterMember;
}

const slotsOf = ({ command, args }: Invocation): number[] =>
  (command.locateKeys(args) ?? []).map(({ index }) => slotOf(args[index]));

/** A node of a cluster: it serves its own slots, and points clients to the others. */
export class ClusterMember extends Replication {
  override readonly mode = 'cluster';
  /** The clients that sent READONLY. */
  readonly replicaReaders = new WeakSet<Client>();
  private readonly scriptSlots = new WeakMap<ScriptRun, number>();

  constructor(
    readonly slots: SlotMap,
    shard: Shard,
    node: Node,
  ) {
    super(shard, node);
  }

  override info(section: string): InfoFields | undefined {
    return section === 'cluster' ? { cluster_enabled: 1 } : super.info(section);
  }

  override refuse(call: Call): ReplyError | undefined {
    const { client } = call;
    const readOnlyError = super.refuse(call);
    if (client.script) return readOnlyError ?? this.refuseInScript(client.script, call);
    return (call.source === 'queued' ? undefined : this.redirect(client, [call])) ?? readOnlyError;
  }

  /** CROSSSLOT or MOVED, unless all the calls' keys are in one slot that this node serves. */
  redirect(client: Client, calls: readonly Invocation[]): ReplyError | undefined {
    const slots = calls.flatMap(slotsOf);
    if (slots.length === 0) return undefined;
    const [slot] = slots;
    if (slots.some((other) => other !== slot))
      return new ReplyError("CROSSSLOT Keys in request don't hash to the same slot");
    const owner = this.slots.ownerOf(slot);
    const mayReadHere = (): boolean =>
      calls.every(
        ({ command, args }) =>
          command.has('pubsub') ||
          (!command.flagsOf(client, args).includes('write') && this.replicaReaders.has(client)),
      );
    if (owner.master === this.node || (owner === this.shard && mayReadHere())) return undefined;
    return new ReplyError(`MOVED ${slot} ${this.placeOf(owner.master, client).join(':')}`);
  }

  /** Makes this replica the master of its shard. */
  takeOver(): void {
    const demoted = memberOf(this.shard.master);
    this.shard.promote(this.node);
    demoted.redirectWaiting();
  }

  /** After a slot has left, sends away the clients that wait on its keys or its shard channels. */
  redirectWaiting(): void {
    const { server } = this.node;
    server.turn(() => {
      for (const client of server.clients.values()) {
        const moved = client.blocked && this.redirect(client, [client.blocked]);
        if (moved) server.blocking.answer(client, moved);
        for (const channel of subscriptionsOf(client).shard.keys()) {
          if (this.slots.ownerOf(slotOf(channel)) === this.shard) continue;
          server.get(PubSub).unsubscribe(client, 'shard', channel);
          client.push(push(['sunsubscribe', channel, subscriptionsOf(client).shard.size]));
        }
      }
    });
  }

  /** A PUBLISH goes by the cluster's bus, which never lags. */
  protected override broadcast(publish: (pubsub: PubSub) => void): void {
    for (const node of this.slots.nodes) if (node !== this.node) publish(node.server.get(PubSub));
  }

  release(client: Client): void {
    this.replicaReaders.delete(client);
  }

  private refuseInScript(script: ScriptRun, call: Call): ReplyError | undefined {
    const refusal = this.redirect(script.caller, [call]);
    const keepsToOneSlot = script.flags?.includes('allow-cross-slot-keys') === false;
    if (!refusal) return keepsToOneSlot ? this.refuseSecondSlot(script, call) : undefined;
    return refusal.message.startsWith('CROSSSLOT')
      ? error(`Command '${call.command.name}' in script attempted to access keys that don't hash to the same slot`)
      : error('Script attempted to access a non local key in a cluster node');
  }

  /** A script's slot is that of its declared keys, or else of the first key that it uses. */
  private refuseSecondSlot(script: ScriptRun, call: Call): ReplyError | undefined {
    const { command, args } = script.caller;
    const [slot] = slotsOf(call);
    if (slot === undefined) return undefined;
    const first = this.scriptSlots.get(script) ?? slotsOf({ command: command as Command, args })[0] ?? slot;
    this.scriptSlots.set(script, first);
    return slot === first ? undefined : error('Script attempted to access keys that do not hash to the same slot');
  }
}
