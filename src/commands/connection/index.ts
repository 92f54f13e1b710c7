import { map, OK, ReplyError, status } from '../../protocol/reply';
import { integer, keyword } from '../arguments';
import { container, type CommandDefinition } from '../define';

const PONG = status('PONG');
const acl = ['connection'] as const;
const anonymous = { flags: ['noscript', 'loading', 'stale', 'fast', 'no_auth', 'allow_busy'], acl } as const;
const own = { flags: ['noscript', 'loading', 'stale'], acl } as const;

export const connectionCommands: CommandDefinition[] = [
  {
    name: 'ping',
    arity: -1,
    flags: ['fast'],
    acl,
    run: (client, args) => (client.protocol === 2 && client.isSubscribed ? ['pong', args[1] ?? ''] : (args[1] ?? PONG)),
  },
  { name: 'echo', arity: 2, flags: ['loading', 'stale', 'fast'], acl, run: (_, args) => args[1] },
  {
    name: 'quit',
    arity: -1,
    ...anonymous,
    run(client) {
      client.closesAfterReply = true;
      return OK;
    },
  },
  {
    name: 'hello',
    arity: -1,
    ...anonymous,
    run(client, args) {
      const protocol = args.length > 1 ? integer(args[1]) : client.protocol;
      if (protocol !== 2 && protocol !== 3) throw new ReplyError('NOPROTO unsupported protocol version');
      client.protocol = protocol;
      const { mode = 'standalone', role = 'master' } = client.server.topology ?? {};
      return map([
        'server',
        'redis',
        'version',
        '8.0.2',
        'proto',
        protocol,
        'id',
        client.id,
        'mode',
        mode,
        'role',
        role,
        'modules',
        [],
      ]);
    },
  },
  container(
    'client',
    ['connection'],
    [
      { name: 'id', arity: 2, ...own, run: (client) => client.id },
      { name: 'getname', arity: 2, ...own, run: (client) => client.name || null },
      {
        name: 'setname',
        arity: 3,
        ...own,
        run(client, args) {
          client.name = args[2];
          return OK;
        },
      },
      {
        name: 'setinfo',
        arity: 4,
        ...own,
        run(client, args) {
          client[keyword(args[2]) === 'lib-name' ? 'libraryName' : 'libraryVersion'] = args[3];
          return OK;
        },
      },
    ],
  ),
];
