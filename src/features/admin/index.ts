import * as commandInfo from './command-info';
import type { Client } from '../../kernel/client';
import { integer, keyword } from '../../kernel/commands/arguments';
import { container, unsupported, type CommandDefinition } from '../../kernel/commands/define';
import type { Module } from '../../kernel/module';
import { verbatim, type Bytes, type Reply } from '../../protocol/reply';
import { listModules } from './listed-modules';
import { PROCESS_SETTINGS } from './process-settings';

const time = ({ server }: Client): Reply => server.preciseNow.map(String);

function lolwut({ server }: Client, args: Bytes[]): Reply {
  if (args.length > 2 && keyword(args[1]) === 'version') integer(args[2]);
  return verbatim(`Redis ver. ${server.profile.version}\n`);
}

const describing = { flags: ['loading', 'stale'], acl: ['connection'] } as const;
const listing = { ...describing, tips: ['nondeterministic_output_order'] };

const changeModules = (name: string, arity: number): CommandDefinition =>
  unsupported(
    { name, arity, flags: ['admin', 'noscript', 'no_async_loading'] },
    'only a real process can load modules',
  );

const commands: CommandDefinition[] = [
  { name: 'time', arity: 1, flags: ['loading', 'stale', 'fast'], tips: ['nondeterministic_output'], run: time },
  { name: 'lolwut', arity: -1, flags: ['readonly', 'fast'], limitation: 'the version, without the art', run: lolwut },
  {
    ...container(
      'command',
      ['connection'],
      [
        { name: 'count', arity: 2, ...describing, run: ({ server }) => server.commands.all().length },
        { name: 'info', arity: -2, ...listing, run: commandInfo.info },
        { name: 'list', arity: -2, ...listing, run: commandInfo.list },
        {
          name: 'docs',
          arity: -2,
          ...listing,
          limitation: 'groups and subcommands, without prose or syntax',
          run: commandInfo.docs,
        },
        {
          name: 'getkeys',
          arity: -3,
          ...describing,
          run: (client, args) => commandInfo.getKeys(client, args, false),
        },
        {
          name: 'getkeysandflags',
          arity: -3,
          ...describing,
          run: (client, args) => commandInfo.getKeys(client, args, true),
        },
      ],
    ),
    arity: -1,
    ...listing,
    run: commandInfo.info,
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
];

export const admin: Module = { name: 'admin', group: 'server', commands, settings: PROCESS_SETTINGS };
