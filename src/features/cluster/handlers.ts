import { isSlot, slotOf } from '../../data/slot';
import { cString, integer, oneOf } from '../../kernel/commands/arguments';
import type { Handler } from '../../kernel/commands/define';
import { error, syntaxError } from '../../kernel/commands/errors';
import { OK, type Bytes, type Reply } from '../../protocol/reply';
import { idOf, type Shard } from '../replication/shard';
import { memberOf, type ClusterMember } from './member';
import { describeCluster, describeNode, describeNodes, describeShards, describeSlots } from './reports';
import { keysInSlot } from './slots';

const FAILOVER_TIMEOUT = 5000;

type MemberHandler = (member: ClusterMember, args: Bytes[]) => Reply;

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

export const SUBCOMMANDS: Record<string, MemberHandler | undefined> = {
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
    // Unless it is forced, it waits to catch up, so that nothing is lost.
    const { server } = member.node;
    const deadline = server.now + FAILOVER_TIMEOUT;
    if (args.length === 3) member.takeOver();
    else
      member.shard.deliver(member.node, () => server.now <= deadline && member.role === 'replica' && member.takeOver());
    return OK;
  },
};

export function readFromReplica(isAllowed: boolean): Handler {
  return (client) => {
    memberOf(client).replicaReaders[isAllowed ? 'add' : 'delete'](client);
    return OK;
  };
}
