import { map, OK, ReplyError, status, type Bytes, type Reply } from '../../protocol/reply';
import type { Client } from '../../kernel/client';
import type { ServerState } from '../../kernel/server-state';
import { listModules, REDIS_VERSION } from '../admin/identity';
import { cString, integer } from '../../kernel/commands/arguments';
import { error, syntaxError } from '../../kernel/commands/errors';
import { declareOptions, value, values } from '../../kernel/commands/options';
import { checkName } from './names';

const passwords = (): typeof import('../acl/passwords') => require('../acl/passwords');
const aclLog = (): typeof import('../acl/log') => require('../acl/log');

const takesAnyCredentials = (server: ServerState): boolean =>
  server.acceptsAnyCredentials && !server.users.hasCredentials;

function authenticate(client: Client, username: Bytes, password: Bytes): void {
  const { server } = client;
  const user = server.users.byName.get(username) ?? (takesAnyCredentials(server) ? server.users.default : undefined);
  if (!user?.isEnabled || !(user.takesAnyPassword || passwords().hasPassword(user, password))) {
    aclLog().logDenial(client, { reason: 'auth', object: client.args[0] }, username);
    throw new ReplyError('WRONGPASS invalid username-password pair or user is disabled.');
  }
  client.user = user;
  client.isAuthenticated = true;
}

export function auth(client: Client, args: Bytes[]): Reply {
  const { server } = client;
  if (args.length > 3) throw syntaxError();
  if (args.length === 2 && !server.defaultUserHasPassword && !takesAnyCredentials(server)) {
    throw error(
      'AUTH <password> called without any password configured for the default user. Are you sure your configuration is correct?',
    );
  }
  authenticate(client, args.length === 2 ? 'default' : args[1], args[args.length - 1]);
  return OK;
}

const HELLO_OPTIONS = declareOptions(
  { auth: values(2, (words) => words), setname: value(checkName) },
  { unknown: (word) => error(`Syntax error in HELLO option '${cString(word)}'`) },
);

export function hello(client: Client, args: Bytes[]): Reply {
  const protocol =
    args.length > 1 ? integer(args[1], 'Protocol version is not an integer or out of range') : client.protocol;
  if (protocol !== 2 && protocol !== 3) throw new ReplyError('NOPROTO unsupported protocol version');
  const { auth: credentials, setname: name = client.name } = HELLO_OPTIONS.parse(client, args, 2);
  if (credentials) authenticate(client, credentials[0], credentials[1]);
  if (!client.isAuthenticated && client.link) {
    throw new ReplyError(
      'NOAUTH HELLO must be called with the client already authenticated, otherwise the HELLO <proto> AUTH <user> <pass> option can be used to authenticate the client and select the RESP protocol version at the same time',
    );
  }
  client.name = name;
  client.protocol = protocol;
  const { mode = 'standalone', role = 'master' } = client.server.topology ?? {};
  return map([
    ...['server', 'redis', 'version', REDIS_VERSION, 'proto', protocol, 'id', client.id, 'mode', mode],
    ...(mode === 'sentinel' ? [] : ['role', role]),
    ...['modules', listModules()],
  ]);
}

/** Makes the connection as it was when it was new, but for its library's name and version. */
export function reset(client: Client): Reply {
  const { databases, users } = client.server;
  client.leaveModes();
  client.db = databases[0];
  client.protocol = 2;
  client.name = '';
  client.user = users.default;
  client.isAuthenticated = !users.requiresAuthentication;
  client.mutedReplies = 0;
  client.isNoEvict = client.isNoTouch = false;
  return status('RESET');
}
