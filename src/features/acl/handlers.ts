import { secretHex } from '../../data/digest';
import type { Client } from '../../kernel/client';
import { cString, integer } from '../../kernel/commands/arguments';
import { badSubcommand, error, wrongArity } from '../../kernel/commands/errors';
import { record } from '../../kernel/commands/record';
import type { Server } from '../../kernel/server';
import { OK, set, type Bytes, type Reply } from '../../protocol/reply';
import { everyCommand } from '../admin/command-info';
import { killClients } from '../connection/control';
import { subscriptionsOf } from '../pubsub/pubsub';
import { HAS_DATABASE_RULES, SHOWN_RULES, SHOWS_USUAL_FLAGS } from './behaviours';
import { describeDenial } from './log';
import { applyRules, findCategory, selectorsOf } from './rules';
import { READ, READ_WRITE, type Selector } from './selector';
import { permissionsOf, userOf, Users, type User } from './users';

const DEFAULT_PASSWORD_BITS = 256;
const MAX_PASSWORD_BITS = 4096;

const databasesOf = ({ databases }: Selector): Bytes =>
  !databases ? 'alldbs' : databases.length > 0 ? `db=${databases}` : '';

const payloadFlags = (sanitizes: boolean | undefined, server: Server): Bytes[] =>
  (sanitizes ?? SHOWS_USUAL_FLAGS.in(server))
    ? ['sanitize-payload']
    : sanitizes === false
      ? ['skip-sanitize-payload']
      : [];

const flagsOf = (user: User, server: Server): Bytes[] => [
  user.isEnabled ? 'on' : 'off',
  ...(user.takesAnyPassword ? ['nopass'] : []),
  ...(HAS_DATABASE_RULES.in(server) ? [] : payloadFlags(user.sanitizesPayloads, server)),
];

function describeSelector(selector: Selector, server: Server): Record<string, Bytes> {
  const commands = [['@all', selector.hasAllCommands], ...SHOWN_RULES.in(server)(selector, server)];
  const keys = [...selector.keyPatterns].map(
    ([pattern, access]) => `${access === READ_WRITE ? '' : access === READ ? '%R' : '%W'}~${pattern}`,
  );
  return {
    commands: commands.map(([subject, allows]) => `${allows ? '+' : '-'}${subject}`).join(' '),
    keys: selector.hasAllKeys ? '~*' : keys.join(' '),
    channels: selector.hasAllChannels ? '&*' : [...selector.channelPatterns].map((pattern) => `&${pattern}`).join(' '),
    ...(HAS_DATABASE_RULES.in(server) && { databases: databasesOf(selector) }),
  };
}

function rulesOf(selector: Selector, server: Server): Bytes {
  const { commands, keys, channels } = describeSelector(selector, server);
  const databases = selector.databases && (databasesOf(selector) || 'resetdbs');
  return [keys, selector.hasAllChannels ? '' : 'resetchannels', channels, databases, commands]
    .filter(Boolean)
    .join(' ');
}

export function list({ server }: Client): Reply {
  const users = server.get(Users);
  return [...users.byName.keys()].sort().map((name) => {
    const user = users.byName.get(name) as User;
    const [root, ...others] = selectorsOf(user).map((selector) => rulesOf(selector, server));
    const passwords = user.passwords.map((hash) => `#${hash}`);
    return ['user', name, ...flagsOf(user, server), ...passwords, root, ...others.map((rules) => `(${rules})`)].join(
      ' ',
    );
  });
}

export function getUser({ server }: Client, args: Bytes[]): Reply {
  const user = server.get(Users).byName.get(args[2]);
  if (!user) return null;
  const [root, ...others] = selectorsOf(user).map((selector) => describeSelector(selector, server));
  return record({
    flags: set(flagsOf(user, server)),
    passwords: [...user.passwords],
    ...root,
    selectors: others.map(record),
  });
}

function hasForbiddenSubscription(client: Client): boolean {
  const permissions = permissionsOf(client);
  return Object.entries(subscriptionsOf(client)).some(([kind, names]) =>
    names.some((_, name) => permissions?.allowsChannel(name, kind === 'pattern') === false),
  );
}

export function setUser({ server }: Client, args: Bytes[]): Reply {
  const name = args[2];
  const user = server.get(Users).put(applyRules(server, name, args.slice(3)));
  killClients(server, (client) => userOf(client) === user && hasForbiddenSubscription(client));
  return OK;
}

export function deleteUsers({ server }: Client, args: Bytes[]): Reply {
  const { byName } = server.get(Users);
  const names = args.slice(2);
  if (names.includes('default')) throw error("The 'default' user cannot be removed");
  const deleted = new Set(names.filter((name) => byName.delete(name)));
  killClients(server, (client) => deleted.has(userOf(client).name));
  return deleted.size;
}

export function dryRun(client: Client, args: Bytes[]): Reply {
  const { server } = client;
  const user = server.get(Users).byName.get(args[2]);
  if (!user) throw error(`User '${cString(args[2])}' not found`);
  const call = args.slice(3);
  const command = server.commands.find(call);
  if (!command) throw error(`Command '${cString(call[0])}' not found`);
  if (!command.accepts(call.length)) throw wrongArity(command.name);
  const denial = user.permissions?.deny(command, call, client);
  return denial ? describeDenial(denial, user) : OK;
}

export function categories({ server }: Client, args: Bytes[]): Reply {
  if (args.length > 3) throw badSubcommand(args);
  if (args.length === 2) return server.modules.categories;
  const category = findCategory(server, args[2]);
  if (!category) throw error(`Unknown category '${cString(args[2]).slice(0, 128)}'`);
  return everyCommand(server).flatMap((command) => (command.categories.includes(category) ? [command.name] : []));
}

export function generatePassword(args: Bytes[]): Reply {
  if (args.length > 3) throw badSubcommand(args);
  const bits = args.length === 3 ? integer(args[2]) : DEFAULT_PASSWORD_BITS;
  if (bits <= 0 || bits > MAX_PASSWORD_BITS) {
    throw error(
      `ACL GENPASS argument must be the number of bits for the output password, a positive number up to ${MAX_PASSWORD_BITS}`,
    );
  }
  return secretHex(Math.ceil(bits / 4));
}
