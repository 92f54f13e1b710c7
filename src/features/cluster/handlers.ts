import { isSlot, slotOf } from '../../data/slot';
import { cString, int32, integer, keyword, oneOf } from '../../kernel/commands/arguments';
import { unsupported, type CommandDefinition, type Handler } from '../../kernel/commands/define';
import { error, syntaxError } from '../../kernel/commands/errors';
import { tableOf } from '../../kernel/commands/table';
import { commandTable } from '../../profiles/redis-8.0';
import { OK, type Bytes, type Reply } from '../../protocol/reply';
import type { Client } from '../../kernel/client';
import { Command, type CommandTable } from '../../kernel/commands/command';
import { memberOf, type ClusterMember } from './member';
import { describeCluster, describeNode, describeNodes, describeShards, describeSlots } from './reports';
import { idOf, type Shard } from '../replication/shard';
import { keysInSlot } from './slots';

type MemberHandler = (member: ClusterMember, args: Bytes[]) => Reply;
type Guard = (client: Client, args: Bytes[]) => void;

function shardWith({ slots }: ClusterMember, id: Bytes): Shard {
  const shard = slots.shards.find(({ nodes }) => nodes.some((node) => idOf(node) === id));
  if (!shard) throw error(`Unknown node ${cString(id)}`);
  return shard;
}

const replicas: MemberHandler = (member, [, , id]) => {
  const shard = shardWith(member, id);
  if (idOf(shard.master) !== id) throw error('The specified node is not a master');
  return shard.replicas.map((node) => describeNode(member, shard, node));
};

const SUBCOMMANDS: Record<string, MemberHandler | undefined> = {
  info: describeCluster,
  nodes: describeNodes,
  slots: describeSlots,
  shards: describeShards,
  myid: ({ node }) => idOf(node),
  myshardid: ({ shard }) => shard.id,
  keyslot: (_, args) => slotOf(args[2]),
  replicas,
  slaves: replicas,
  countkeysinslot({ node }, args) {
    const slot = integer(args[2]);
    if (!isSlot(slot)) throw error('Invalid slot');
    return keysInSlot(node, slot).length;
  },
  getkeysinslot({ node }, args) {
    const [slot, count] = [integer(args[2]), integer(args[3])];
    if (!isSlot(slot) || count < 0) throw error('Invalid slot or number of keys');
    return keysInSlot(node, slot).slice(0, count);
  },
  'count-failure-reports'(member, args) {
    shardWith(member, args[2]);
    return 0;
  },
  failover(member, args) {
    if (args.length > 3) throw syntaxError();
    if (args.length === 3) oneOf(args[2], 'force', 'takeover');
    if (member.role === 'master') throw error('You should send CLUSTER FAILOVER to a replica');
    member.takeOver();
    return OK;
  },
};

function readFromReplica(isAllowed: boolean): Handler {
  return (client) => {
    memberOf(client).replicaReaders[isAllowed ? 'add' : 'delete'](client);
    return OK;
  };
}

const forbid =
  (message: string): Guard =>
  () => {
    throw error(message);
  };

/** What a command checks in a cluster before it does as usual. */
const GUARDS: Record<string, Guard | undefined> = {
  move: forbid('MOVE is not allowed in cluster mode'),
  swapdb: forbid('SWAPDB is not allowed in cluster mode'),
  replicaof: forbid('REPLICAOF not allowed in cluster mode.'),
  slaveof: forbid('REPLICAOF not allowed in cluster mode.'),
  select(_, args) {
    if (int32(args[1]) !== 0) throw error('SELECT is not allowed in cluster mode');
  },
  copy(_, args) {
    const at = args.findIndex((arg, index) => index > 2 && index < args.length - 1 && keyword(arg) === 'db');
    if (at >= 0 && int32(args[at + 1]) !== 0) throw error('DB index is out of range');
  },
  exec(client) {
    const refusal = client.transaction && memberOf(client).redirect(client, client.transaction.queue);
    if (!refusal) return;
    client.endTransaction();
    throw refusal;
  },
};

const HANDLERS: Record<string, Handler | undefined> = {
  // A slot moves all at once, so none is ever half imported.
  asking: () => OK,
  readonly: readFromReplica(true),
  readwrite: readFromReplica(false),
};

function adaptSubcommand(definition: CommandDefinition): CommandDefinition {
  const handler = SUBCOMMANDS[definition.name];
  if (handler) return { ...definition, run: (client, args) => handler(memberOf(client), args) };
  return definition.name === 'help'
    ? definition
    : unsupported(definition, 'its cluster has no bus; reshape it with server.cluster');
}

function adapt(command: Command): Command {
  const { definition, family, name } = command;
  if (name === 'cluster')
    return new Command({ ...definition, subcommands: definition.subcommands?.map(adaptSubcommand) }, family);
  const guard = GUARDS[name];
  const guarded: Handler = (client, args) => {
    guard?.(client, args);
    return command.run(client, args);
  };
  const run = guard ? guarded : HANDLERS[name];
  return run ? new Command({ ...definition, run }, family) : command;
}

let table: CommandTable | undefined;

/** The commands as a cluster's node runs them. */
export const clusterTable = (): CommandTable => (table ??= tableOf(commandTable.all().map(adapt)));
