import type { Client } from '../../../kernel/client';
import { multiPop, nonNegative, timeoutInSeconds, type MultiPop } from '../../../kernel/commands/arguments';
import { countedKeys, key, keyRange, type CommandDefinition } from '../../../kernel/commands/define';
import { wrongArity } from '../../../kernel/commands/errors';
import { NULL_ARRAY, type Bytes, type Reply } from '../../../protocol/reply';
import { List, type End } from '../list';

export const popEvent = (end: End): string => (end === 'left' ? 'lpop' : 'rpop');

/** Pops from the first of the keys that has a list. */
function popFirst({ db, server }: Client, { keys, end, count }: MultiPop<End>): [Bytes, Bytes[]] | undefined {
  for (const name of keys) {
    const list = db.find(name, List);
    if (!list) continue;
    const elements: Bytes[] = [];
    while (elements.length < count && !list.isEmpty) elements.push(list.pop(end, server.config));
    if (count > 0) db.changed(name, 'list', popEvent(end), elements.length);
    return [name, elements];
  }
  return undefined;
}

function wait(client: Client, keys: Bytes[], timeout: number): Reply {
  return client.block({ keys, type: 'list', timeout, timeoutReply: NULL_ARRAY });
}

function pop(name: string, end: End): CommandDefinition {
  return {
    name,
    arity: -2,
    flags: ['write', 'fast'],
    acl: ['list'],
    keys: [key(1, ['RW', 'access', 'delete'])],
    run(client, args) {
      if (args.length > 3) throw wrongArity(name);
      const hasCount = args.length === 3;
      const popped = popFirst(client, { keys: [args[1]], end, count: hasCount ? nonNegative(args[2]) : 1 });
      if (hasCount) return popped ? popped[1] : NULL_ARRAY;
      return popped ? popped[1][0] : null;
    },
  };
}

function blockingPop(name: string, end: End): CommandDefinition {
  return {
    name,
    arity: -3,
    flags: ['write', 'blocking'],
    acl: ['list'],
    keys: [keyRange(1, ['RW', 'access', 'delete'], { last: -2 })],
    run(client, args) {
      const timeout = timeoutInSeconds(args[args.length - 1], client.server.stamp);
      const keys = args.slice(1, -1);
      return popFirst(client, { keys, end, count: 1 })?.flat() ?? wait(client, keys, timeout);
    },
  };
}

export const popCommands: CommandDefinition[] = [
  pop('lpop', 'left'),
  pop('rpop', 'right'),
  blockingPop('blpop', 'left'),
  blockingPop('brpop', 'right'),
  {
    name: 'lmpop',
    arity: -4,
    flags: ['write'],
    acl: ['list'],
    keys: [countedKeys(1, ['RW', 'access', 'delete'])],
    run: (client, args) => popFirst(client, multiPop(client, args, 1, 'left', 'right')) ?? NULL_ARRAY,
  },
  {
    name: 'blmpop',
    arity: -5,
    flags: ['write', 'blocking'],
    acl: ['list'],
    keys: [countedKeys(2, ['RW', 'access', 'delete'])],
    run(client, args) {
      const request = multiPop(client, args, 2, 'left', 'right');
      const timeout = timeoutInSeconds(args[1], client.server.stamp);
      return popFirst(client, request) ?? wait(client, request.keys, timeout);
    },
  },
];
