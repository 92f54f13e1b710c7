import * as log from './log';
import * as handlers from './handlers';
import { container, type CommandDefinition } from '../../kernel/commands/define';
import { error } from '../../kernel/commands/errors';
import { ADMIN, ON_EVERY_NODE } from '../../kernel/commands/traits';
import { userOf, Users } from './users';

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
    { name: 'whoami', arity: 2, flags: open, run: (client) => userOf(client).name },
    { name: 'cat', arity: -2, flags: open, run: handlers.categories },
    { name: 'genpass', arity: -2, flags: open, run: (_, args) => handlers.generatePassword(args) },
    { name: 'users', arity: 2, flags: ADMIN, run: ({ server }) => [...server.get(Users).byName.keys()].sort() },
    { name: 'list', arity: 2, flags: ADMIN, run: handlers.list },
    { name: 'getuser', arity: 3, flags: ADMIN, run: handlers.getUser },
    { name: 'setuser', arity: -3, ...changing, run: handlers.setUser },
    { name: 'deluser', arity: -3, ...changing, run: handlers.deleteUsers },
    { name: 'dryrun', arity: -4, flags: ADMIN, run: handlers.dryRun },
    { name: 'log', arity: -2, flags: ADMIN, run: log.showLog },
    { name: 'load', arity: 2, flags: ADMIN, run: noAclFile },
    { name: 'save', arity: 2, ...changing, run: noAclFile },
  ],
);
