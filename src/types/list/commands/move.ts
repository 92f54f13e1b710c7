import type { Client } from '../../../kernel/client';
import { oneOf, timeoutInSeconds } from '../../../kernel/commands/arguments';
import { key, type CommandDefinition } from '../../../kernel/commands/define';
import { NULL_ARRAY, type Bytes } from '../../../protocol/reply';
import { List, type End } from '../list';
import { pushEvent } from './edit';
import { popEvent } from './pop';

type Ends = readonly [from: End, to: End];

function move({ db, server }: Client, [, sourceKey, targetKey]: Bytes[], [from, to]: Ends): Bytes | null {
  const source = db.find(sourceKey, List);
  if (!source) return null;
  const target = db.obtain(targetKey, List);
  const element = source.move(from, target, to, server.config);
  db.changed(targetKey, 'list', pushEvent(to), 0);
  db.changed(sourceKey, 'list', popEvent(from));
  return element;
}

/** A command that moves an element, and its blocking twin, which takes a timeout last. */
function moving(name: string, arity: number, parseEnds: (args: Bytes[]) => Ends): CommandDefinition[] {
  const keys = [key(1, ['RW', 'access', 'delete']), key(2, ['RW', 'insert'])];
  return [
    {
      name,
      arity,
      flags: ['write', 'denyoom'],
      acl: ['list'],
      keys,
      run: (client, args) => move(client, args, parseEnds(args)),
    },
    {
      name: `b${name}`,
      arity: arity + 1,
      flags: ['write', 'denyoom', 'blocking'],
      acl: ['list'],
      keys,
      run(client, args) {
        const ends = parseEnds(args);
        const timeout = timeoutInSeconds(args[arity], client.server.stamp);
        const element = move(client, args, ends);
        if (element !== null || !client.canBlock) return element;
        return client.block({ keys: [args[1]], type: 'list', timeout, timeoutReply: NULL_ARRAY });
      },
    },
  ];
}

export const moveCommands: CommandDefinition[] = [
  ...moving('lmove', 5, (args) => [oneOf(args[3], 'left', 'right'), oneOf(args[4], 'left', 'right')]),
  ...moving('rpoplpush', 3, () => ['right', 'left']),
];
