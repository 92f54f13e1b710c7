import { sha256 } from '../../data/digest';
import type { Client } from '../../kernel/client';
import { cString, integer } from '../../kernel/commands/arguments';
import { error, syntaxError } from '../../kernel/commands/errors';
import { declareOptions, value, values } from '../../kernel/commands/options';
import { map, OK, ReplyError, status, type Bytes, type Reply } from '../../protocol/reply';
import { logDenial } from '../acl/log';
import { Users } from '../acl/users';
import { listModules } from '../admin/listed-modules';
import { topologyOf } from '../replication/topology';
import { labelsOf } from './labels';
import { checkName } from './names';

function authenticate(client: Client, username: Bytes, password: Bytes): void {
  const users = client.server.get(Users);
  const user = users.byName.get(username) ?? (users.takesAnyCredentials ? users.default : undefined);
  if (!user?.isEnabled || !(user.takesAnyPassword || user.passwords.includes(sha256(password)))) {
    logDenial(client, { reason: 'auth', object: client.args[0] }, username);
    throw new ReplyError('WRONGPASS invalid username-password pair or user is disabled.');
  }
  users.logIn(client, user);
}

export function auth(client: Client, args: Bytes[]): Reply {
  const users = client.server.get(Users);
  if (args.length > 3) throw syntaxError();
  if (args.length === 2 && users.default.takesAnyPassword && !users.takesAnyCredentials) {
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
  const { profile } = client.server;
  const { mode = 'standalone', role = 'master' } = topologyOf(client.server) ?? {};
  return map([
    ...['server', 'redis', 'version', profile.version, 'proto', protocol, 'id', client.id, 'mode', mode],
    ...(mode === 'sentinel' ? [] : ['role', role]),
    ...['modules', listModules(client)],
  ]);
}

/** Makes the connection as it was when it was new, but for its library's name and version. */
export function reset(client: Client): Reply {
  const { server } = client;
  client.leaveModes();
  client.db = server.databases[0];
  client.protocol = 2;
  client.name = '';
  client.isAuthenticated = !server.requiresAuthentication;
  client.mutedReplies = 0;
  labelsOf(client).isNoEvict = client.isNoTouch = false;
  return status('RESET');
}
