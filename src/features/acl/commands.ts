import { container, type CommandDefinition } from '../../kernel/commands/define';
import { error } from '../../kernel/commands/errors';
import { ADMIN, ON_EVERY_NODE } from '../../kernel/commands/traits';

const handlers = (): typeof import('./handlers') => require('./handlers');
const log = (): typeof import('./log') => require('./log');

function noAclFile(): never {
  throw error(
    'This Redis instance is not configured to use an ACL file. You may want to specify users via the ACL SETUSER command and then issue a CONFIG REWRITE (assuming you have a Redis configuration file set) in order to store users in the Redis configuration.',
  );
}

const open = ['noscript', 'loading', 'stale'] as const;
const changing = { flags: ADMIN, tips: ON_EVERY_NODE };

export const aclCommand: CommandDefinition = container(
  'acl',
  [],
  [
    { name: 'whoami', arity: 2, flags: open, run: (client) => client.user.name },
    { name: 'cat', arity: -2, flags: open, run: (client, args) => handlers().categories(client, args) },
    { name: 'genpass', arity: -2, flags: open, run: (_, args) => handlers().generatePassword(args) },
    { name: 'users', arity: 2, flags: ADMIN, run: ({ server }) => [...server.users.byName.keys()].sort() },
    { name: 'list', arity: 2, flags: ADMIN, run: (client) => handlers().list(client) },
    { name: 'getuser', arity: 3, flags: ADMIN, run: (client, args) => handlers().getUser(client, args) },
    { name: 'setuser', arity: -3, ...changing, run: (client, args) => handlers().setUser(client, args) },
    { name: 'deluser', arity: -3, ...changing, run: (client, args) => handlers().deleteUsers(client, args) },
    { name: 'dryrun', arity: -4, flags: ADMIN, run: (client, args) => handlers().dryRun(client, args) },
    { name: 'log', arity: -2, flags: ADMIN, run: (client, args) => log().showLog(client, args) },
    { name: 'load', arity: 2, flags: ADMIN, run: noAclFile },
    { name: 'save', arity: 2, ...changing, run: noAclFile },
  ],
);
