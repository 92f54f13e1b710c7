import { globMatches } from '../../data/glob';
import { Behaviour } from '../../kernel/behaviour';
import type { Client } from '../../kernel/client';
import { cString } from '../../kernel/commands/arguments';
import { container } from '../../kernel/commands/define';
import { error, syntaxError } from '../../kernel/commands/errors';
import { ADMIN, ON_EVERY_NODE } from '../../kernel/commands/traits';
import type { Setting, SettingTable } from '../../kernel/config/definitions';
import { SettingError } from '../../kernel/config/kinds';
import type { Module } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import { map, OK, type Bytes, type Reply, type ReplyError } from '../../protocol/reply';
import { isInCluster } from '../replication/topology';

const failure = (name: Bytes, reason: string): ReplyError =>
  error(`CONFIG SET failed (possibly related to argument '${name}') - ${reason}`);

/** What a cluster's node shows in place of its settings. */
export const SHOWN_IN_CLUSTER = new Behaviour<Record<string, Bytes>>({ 'cluster-enabled': 'yes', databases: '1' });

const valueOf = (server: Server, setting: Setting): Bytes =>
  Object.hasOwn(SHOWN_IN_CLUSTER.in(server), setting.name) && isInCluster(server)
    ? SHOWN_IN_CLUSTER.in(server)[setting.name]
    : server.settings.show(setting);

function settingNamed(settings: SettingTable, name: string): Setting | undefined {
  const setting = settings.get(name);
  return setting?.hasOnlyAlias && name !== setting.alias ? undefined : setting;
}

function get({ server }: Client, args: Bytes[]): Reply {
  const { settings } = server.modules;
  const found = new Map<string, { name: Bytes; value: Bytes }>();
  const add = (name: string, shownName: Bytes): void => {
    const setting = settingNamed(settings, name);
    if (setting && !found.has(name)) found.set(name, { name: shownName, value: valueOf(server, setting) });
  };
  for (const arg of args.slice(2)) {
    const pattern = arg.toLowerCase();
    if (!/[*?[]/.test(pattern)) add(pattern, arg);
    else
      for (const [name, { isHidden }] of settings.all()) if (!isHidden && globMatches(pattern, name)) add(name, name);
  }
  return map(server.random.order.byName([...found.values()]).flatMap(({ name, value }) => [name, value]));
}

/** The values to set, by the name that each was given under. */
function readPairs({ modules: { settings } }: Server, args: Bytes[]): Map<string, Bytes> {
  if (args.length % 2 === 1) throw syntaxError();
  const values = new Map<string, Bytes>();
  for (let i = 2; i < args.length; i += 2) {
    const name = args[i].toLowerCase();
    const setting = settingNamed(settings, name);
    if (!setting) throw error(`Unknown option or number of arguments for CONFIG SET - '${cString(args[i])}'`);
    if (setting.access) throw failure(args[i], `can't set ${setting.access} config`);
    if (values.has(name)) throw failure(args[i], 'duplicate parameter');
    values.set(name, args[i + 1]);
  }
  return values;
}

/** What a setting allows may depend on an earlier change by the same command. */
function check(server: Server, name: string, value: Bytes, earlier: [Setting, Bytes][]): [Setting, Bytes] {
  const setting = server.modules.settings.get(name) as Setting;
  const present = valueOf(server, setting);
  try {
    const checked = setting.kind(value, present, server.settings.preview(earlier));
    if (checked === present || !['port', 'tls-port', 'bind'].includes(name)) return [setting, checked];
    throw new SettingError('redis-double cannot move to another address while it runs');
  } catch (cause) {
    throw cause instanceof SettingError ? failure(name, cause.message) : cause;
  }
}

function set({ server }: Client, args: Bytes[]): Reply {
  const changes: [Setting, Bytes][] = [];
  for (const [name, value] of readPairs(server, args)) changes.push(check(server, name, value, changes));
  server.settings.assign(changes);
  return OK;
}

function resetStats({ server }: Client): Reply {
  server.resetStats();
  return OK;
}

function rewrite(): never {
  throw error('The server is running without a config file');
}

export const config: Module = {
  name: 'config',
  group: 'server',
  commands: [
    container(
      'config',
      [],
      [
        { name: 'get', arity: -3, flags: ADMIN, run: get },
        { name: 'set', arity: -4, flags: ADMIN, tips: ON_EVERY_NODE, run: set },
        { name: 'resetstat', arity: 2, flags: ADMIN, tips: ON_EVERY_NODE, run: resetStats },
        {
          name: 'rewrite',
          arity: 2,
          flags: ADMIN,
          tips: ON_EVERY_NODE,
          limitation: 'there is no file to rewrite',
          run: rewrite,
        },
      ],
    ),
  ],
};
