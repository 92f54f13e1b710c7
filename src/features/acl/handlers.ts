import { randomBytes } from 'node:crypto';
import { OK, set, type Bytes, type Reply } from '../../protocol/reply';
import { READ, READ_WRITE, type Selector } from './selector';
import type { User } from './users';
import type { Client } from '../../kernel/client';
import { ACL_CATEGORIES } from '../../kernel/commands/command';
import { cString, integer } from '../../kernel/commands/arguments';
import { killClients } from '../connection/control';
import { badSubcommand, error, wrongArity } from '../../kernel/commands/errors';
import { everyCommand } from '../admin/command-info';
import { record } from '../../kernel/commands/record';
import { describeDenial } from './log';
import { applyRules, findCategory, hasSpaces, selectorsOf } from './rules';

const DEFAULT_PASSWORD_BITS = 256;
const MAX_PASSWORD_BITS = 4096;

const flagsOf = (user: User): Bytes[] => [
  user.isEnabled ? 'on' : 'off',
  ...(user.takesAnyPassword ? ['nopass'] : []),
  user.sanitizesPayloads ? 'sanitize-payload' : 'skip-sanitize-payload',
];

function describeSelector(selector: Selector): { commands: Bytes; keys: Bytes; channels: Bytes } {
  const commands = [['@all', selector.hasAllCommands], ...selector.commandRules];
  const keys = [...selector.keyPatterns].map(
    ([pattern, access]) => `${access === READ_WRITE ? '' : access === READ ? '%R' : '%W'}~${pattern}`,
  );
  return {
    commands: commands.map(([subject, allows]) => `${allows ? '+' : '-'}${subject}`).join(' '),
    keys: selector.hasAllKeys ? '~*' : keys.join(' '),
    channels: selector.hasAllChannels ? '&*' : [...selector.channelPatterns].map((pattern) => `&${pattern}`).join(' '),
  };
}

function rulesOf(selector: Selector): Bytes {
  const { commands, keys, channels } = describeSelector(selector);
  return [keys, selector.hasAllChannels ? '' : 'resetchannels', channels, commands].filter(Boolean).join(' ');
}

export function list({ server: { users } }: Client): Reply {
  return [...users.byName.keys()].sort().map((name) => {
    const user = users.byName.get(name) as User;
    const [root, ...others] = selectorsOf(user).map(rulesOf);
    const passwords = user.passwords.map((hash) => `#${hash}`);
    return ['user', name, ...flagsOf(user), ...passwords, root, ...others.map((rules) => `(${rules})`)].join(' ');
  });
}

export function getUser({ server }: Client, args: Bytes[]): Reply {
  const user = server.users.byName.get(args[2]);
  if (!user) return null;
  const [root, ...others] = selectorsOf(user).map(describeSelector);
  return record({ flags: set(flagsOf(user)), passwords: [...user.passwords], ...root, selectors: others.map(record) });
}

function hasForbiddenSubscription({ subscriptions, permissions }: Client): boolean {
  return Object.entries(subscriptions).some(([kind, names]) =>
    names.some((_, name) => permissions?.allowsChannel(name, kind === 'pattern') === false),
  );
}

export function setUser({ server }: Client, args: Bytes[]): Reply {
  const name = args[2];
  if (hasSpaces(name)) throw error("Usernames can't contain spaces or null characters");
  const user = server.users.put(applyRules(server, name, args.slice(3)));
  killClients(server, (client) => client.user === user && hasForbiddenSubscription(client));
  return OK;
}

export function deleteUsers({ server }: Client, args: Bytes[]): Reply {
  const { byName } = server.users;
  const names = args.slice(2);
  if (names.includes('default')) throw error("The 'default' user cannot be removed");
  const deleted = new Set(names.filter((name) => byName.delete(name)));
  killClients(server, (client) => deleted.has(client.user.name));
  return deleted.size;
}

export function dryRun({ server }: Client, args: Bytes[]): Reply {
  const user = server.users.byName.get(args[2]);
  if (!user) throw error(`User '${cString(args[2])}' not found`);
  const call = args.slice(3);
  const command = server.commands.find(call);
  if (!command) throw error(`Command '${cString(call[0])}' not found`);
  if (!command.accepts(call.length)) throw wrongArity(command.name);
  const denial = user.permissions?.deny(command, call);
  return denial ? describeDenial(denial, user) : OK;
}

export function categories({ server }: Client, args: Bytes[]): Reply {
  if (args.length > 3) throw badSubcommand(args);
  if (args.length === 2) return [...ACL_CATEGORIES];
  const category = findCategory(args[2]);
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
  return randomBytes(Math.ceil(bits / 8))
    .toString('hex')
    .slice(0, Math.ceil(bits / 4));
}
