import { slotOf } from '../../data/slot';
import { error } from '../../kernel/commands/errors';
import { push, ReplyError, type Bytes } from '../../protocol/reply';
import type { Client } from '../../kernel/client';
import type { Command } from '../../kernel/commands/command';
import type { InfoFields } from '../replication/topology';
import { addressOf, Replication, type Node, type Shard } from '../replication/shard';
import { type SlotMap } from './slots';

export interface Call {
  readonly command: Command;
  readonly args: Bytes[];
}

/** For a node of a cluster, or one of its clients. */
export const memberOf = ({ server }: Pick<Client, 'server'>): ClusterMember => server.topology as ClusterMember;

const slotsOf = ({ command, args }: Call): number[] =>
  (command.locateKeys(args) ?? []).map(({ index }) => slotOf(args[index]));

/** A node of a cluster: it serves its own slots, and points clients to the others. */
export class ClusterMember extends Replication {
  override readonly mode = 'cluster';
  /** The clients that sent READONLY. */
  readonly replicaReaders = new WeakSet<Client>();
  /** By the arguments of the EVAL or FCALL, which are new for each run. */
  private readonly scriptSlots = new WeakMap<Bytes[], number>();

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

  override refuse(client: Client, command: Command, args: Bytes[]): ReplyError | undefined {
    const readOnlyError = super.refuse(client, command, args);
    if (client.caller) return readOnlyError ?? this.refuseInScript(client, client.caller, { command, args });
    return (client.isInExec ? undefined : this.redirect(client, [{ command, args }])) ?? readOnlyError;
  }

  /** CROSSSLOT or MOVED, unless all the calls' keys are in one slot that this node serves. */
  redirect(client: Client, calls: readonly Call[]): ReplyError | undefined {
    const slots = calls.flatMap(slotsOf);
    if (slots.length === 0) return undefined;
    const [slot] = slots;
    if (slots.some((other) => other !== slot))
      return new ReplyError("CROSSSLOT Keys in request don't hash to the same slot");
    const owner = this.slots.ownerOf(slot);
    const mayReadHere = (): boolean =>
      calls.every(({ command }) => command.has('pubsub') || (!command.isWrite && this.replicaReaders.has(client)));
    if (owner.master === this.node || (owner === this.shard && mayReadHere())) return undefined;
    return new ReplyError(`MOVED ${slot} ${addressOf(owner.master)}`);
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
        for (const channel of client.subscriptions.shard.keys()) {
          if (this.slots.ownerOf(slotOf(channel)) === this.shard) continue;
          server.pubsub.unsubscribe(client, 'shard', channel);
          client.push(push(['sunsubscribe', channel, client.subscriptions.shard.size]));
        }
      }
    });
  }

  protected override get audience(): Node[] {
    return this.slots.nodes;
  }

  private refuseInScript(script: Client, caller: Client, call: Call): ReplyError | undefined {
    const refusal = this.redirect(caller, [call]);
    if (!refusal) return script.keepsToOneSlot ? this.refuseSecondSlot(caller, call) : undefined;
    return refusal.message.startsWith('CROSSSLOT')
      ? error(`Command '${call.command.name}' in script attempted to access keys that don't hash to the same slot`)
      : error('Script attempted to access a non local key in a cluster node');
  }

  /** A script's slot is that of its declared keys, or else of the first key that it uses. */
  private refuseSecondSlot({ command, args }: Client, call: Call): ReplyError | undefined {
    const [slot] = slotsOf(call);
    if (slot === undefined) return undefined;
    const first = this.scriptSlots.get(args) ?? slotsOf({ command: command as Command, args })[0] ?? slot;
    this.scriptSlots.set(args, first);
    return slot === first ? undefined : error('Script attempted to access keys that do not hash to the same slot');
  }
}
