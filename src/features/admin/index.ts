import { NO_REPLY, OK, verbatim, type Bytes, type Reply } from '../../protocol/reply';
import type { Client } from '../../kernel/client';
import { Stats } from '../../kernel/stats';
import { integer, keyword } from '../../kernel/commands/arguments';
import { container, unsupported, type CommandDefinition, type Handler } from '../../kernel/commands/define';
import { error } from '../../kernel/commands/errors';
import { aclCommand } from '../acl/commands';
import { diagnosticCommands } from '../slowlog/commands';
import { listModules, REDIS_VERSION } from './identity';
import { info } from '../info/sections';
import { replicationCommands } from '../replication/commands';
import { ADMIN, ON_EVERY_NODE } from '../../kernel/commands/traits';

const config = (): typeof import('../config/handlers') => require('../config/handlers');
const commandInfo = (): typeof import('./command-info') => require('./command-info');
const debug = (): typeof import('../debug/subcommands') => require('../debug/subcommands');

const time = ({ server }: Client): Reply => server.preciseNow.map(String);

function monitor(client: Client): Reply {
  if (!client.canBlock) throw error("MONITOR isn't allowed for DENY BLOCKING client");
  if (client.isMonitor) return NO_REPLY;
  client.isMonitor = true;
  client.server.monitors.add(client);
  return OK;
}

function lolwut(_: Client, args: Bytes[]): Reply {
  if (args.length > 2 && keyword(args[1]) === 'version') integer(args[2]);
  return verbatim(`Redis ver. ${REDIS_VERSION}\n`);
}

function resetStats({ server }: Client): Reply {
  server.stats = new Stats();
  return OK;
}

function rewrite(): never {
  throw error('The server is running without a config file');
}

const describing = { flags: ['loading', 'stale'], acl: ['connection'] } as const;
const listing = { ...describing, tips: ['nondeterministic_output_order'] };
const describeCommands: Handler = (client, args) => commandInfo().info(client, args);

const changeModules = (name: string, arity: number): CommandDefinition =>
  unsupported(
    { name, arity, flags: ['admin', 'noscript', 'no_async_loading'] },
    'only a real process can load modules',
  );

export const adminCommands: CommandDefinition[] = [
  {
    name: 'info',
    arity: -1,
    flags: ['loading', 'stale'],
    acl: ['dangerous'],
    tips: ['nondeterministic_output', 'request_policy:all_shards', 'response_policy:special'],
    run: info,
  },
  { name: 'time', arity: 1, flags: ['loading', 'stale', 'fast'], tips: ['nondeterministic_output'], run: time },
  { name: 'monitor', arity: 1, flags: ADMIN, run: monitor },
  { name: 'lolwut', arity: -1, flags: ['readonly', 'fast'], limitation: 'the version, without the art', run: lolwut },
  {
    name: 'debug',
    arity: -2,
    flags: ADMIN,
    limitation: 'the subcommands that `DEBUG HELP` lists',
    run: (client, args) => debug().debug(client, args),
  },
  container(
    'config',
    [],
    [
      { name: 'get', arity: -3, flags: ADMIN, run: (client, args) => config().get(client, args) },
      { name: 'set', arity: -4, flags: ADMIN, tips: ON_EVERY_NODE, run: (client, args) => config().set(client, args) },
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
  {
    ...container(
      'command',
      ['connection'],
      [
        { name: 'count', arity: 2, ...describing, run: ({ server }) => server.commands.all().length },
        { name: 'info', arity: -2, ...listing, run: describeCommands },
        { name: 'list', arity: -2, ...listing, run: (client, args) => commandInfo().list(client, args) },
        {
          name: 'docs',
          arity: -2,
          ...listing,
          limitation: 'groups and subcommands, without prose or syntax',
          run: (client, args) => commandInfo().docs(client, args),
        },
        {
          name: 'getkeys',
          arity: -3,
          ...describing,
          run: (client, args) => commandInfo().getKeys(client, args, false),
        },
        {
          name: 'getkeysandflags',
          arity: -3,
          ...describing,
          run: (client, args) => commandInfo().getKeys(client, args, true),
        },
      ],
    ),
    arity: -1,
    ...listing,
    run: describeCommands,
  },
  container(
    'module',
    [],
    [
      {
        name: 'list',
        arity: 2,
        flags: ['admin', 'noscript'],
        tips: ['nondeterministic_output_order'],
        run: listModules,
      },
      changeModules('load', -3),
      changeModules('loadex', -3),
      changeModules('unload', 3),
    ],
  ),
  aclCommand,
  ...diagnosticCommands,
  ...replicationCommands,
];
