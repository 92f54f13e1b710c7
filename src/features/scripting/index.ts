import type { Client } from '../../kernel/client';
import { keyword } from '../../kernel/commands/arguments';
import type { CommandFlag } from '../../kernel/commands/command';
import { container, countedKeys, type CommandDefinition, type Handler } from '../../kernel/commands/define';
import { badSubcommand, error, notSupported } from '../../kernel/commands/errors';
import { ON_EVERY_NODE } from '../../kernel/commands/traits';
import type { Module } from '../../kernel/module';
import { OK, ReplyError, type Bytes } from '../../protocol/reply';
import { evaluate, evaluateSha, loadScript } from './eval';
import { commandFlags, flagsOfScript, type ScriptFlags } from './flags';
import {
  callFunction,
  dumpFunctions,
  flagsOfFunction,
  functionStats,
  listFunctions,
  loadFunctions,
  restoreFunctions,
} from './functions';
import { Scripts } from './scripts';

const EVERY_SHARD = ['request_policy:all_shards', 'response_policy:all_succeeded'];

const RUNNER_FLAGS = ['noscript', 'stale', 'skip_monitor', 'no_mandatory_keys'] as const;

/** A command that runs Lua, and its read-only twin. `flagsOf` finds the flags of what its first argument names. */
function runners(
  name: string,
  run: Handler,
  flagsOf: (client: Client, word: Bytes) => ScriptFlags,
  sourceOf: CommandDefinition['sourceOf'],
): CommandDefinition[] {
  const flagsFor: CommandDefinition['flagsFor'] = (client, args) => {
    try {
      return commandFlags(flagsOf(client, args[1]));
    } catch (thrown) {
      // Running the command reports a bad shebang.
      if (thrown instanceof ReplyError) return undefined;
      throw thrown;
    }
  };
  const shared = { arity: -3, acl: ['scripting'], flagsFor, sourceOf, run } as const;
  return [
    { ...shared, name, flags: [...RUNNER_FLAGS, 'may_replicate'], keys: [countedKeys(2, ['RW', 'access', 'update'])] },
    { ...shared, name: `${name}_ro`, flags: ['readonly', ...RUNNER_FLAGS], keys: [countedKeys(2, ['RO', 'access'])] },
  ];
}

function subcommand(
  name: string,
  arity: number,
  flags: CommandFlag[],
  tips: string[],
  run: Handler,
): CommandDefinition {
  return { name, arity, flags, acl: ['scripting'], tips, run };
}

/** A script runs to its end before any other command is read, so there is never one to kill. */
const kill = subcommand(
  'kill',
  2,
  ['noscript', 'allow_busy'],
  [EVERY_SHARD[0], 'response_policy:one_succeeded'],
  () => {
    throw new ReplyError('NOTBUSY No scripts in execution right now.');
  },
);

const hasFlushMode = (args: Bytes[]): boolean => args.length === 3 && ['sync', 'async'].includes(keyword(args[2]));

const script = container(
  'script',
  ['scripting'],
  [
    {
      ...subcommand('debug', 3, ['noscript'], [], (_, args) => {
        const mode = keyword(args[2]);
        if (mode === 'yes' || mode === 'sync') throw notSupported('SCRIPT DEBUG', 'its Lua has no debugger');
        if (mode !== 'no') throw error('Use SCRIPT DEBUG YES/SYNC/NO');
        return OK;
      }),
      unsupported: 'its Lua has no debugger, so it takes only `NO`',
    },
    subcommand('exists', -3, ['noscript'], [EVERY_SHARD[0], 'response_policy:agg_logical_and'], ({ server }, args) =>
      args.slice(2).map((sha) => (server.get(Scripts).body(sha) === undefined ? 0 : 1)),
    ),
    subcommand('flush', -2, ['noscript'], ON_EVERY_NODE, ({ server }, args) => {
      if (args.length > 2 && !hasFlushMode(args)) throw error('SCRIPT FLUSH only support SYNC|ASYNC option');
      server.get(Scripts).clearBodies();
      return OK;
    }),
    kill,
    subcommand('load', 3, ['noscript', 'stale'], ON_EVERY_NODE, loadScript),
  ],
);

const functions = container(
  'function',
  ['scripting'],
  [
    subcommand('delete', 3, ['write', 'noscript'], EVERY_SHARD, ({ server }, args) => {
      if (!server.get(Scripts).functions?.delete(args[2])) throw error('Library not found');
      server.changes++;
      return OK;
    }),
    subcommand('dump', 2, ['noscript'], [], dumpFunctions),
    subcommand('flush', -2, ['write', 'noscript'], EVERY_SHARD, ({ server }, args) => {
      if (args.length > 3) throw badSubcommand(args);
      if (args.length > 2 && !hasFlushMode(args)) throw error('FUNCTION FLUSH only supports SYNC|ASYNC option');
      server.get(Scripts).functions = undefined;
      server.changes++;
      return OK;
    }),
    kill,
    subcommand('list', -2, ['noscript'], ['nondeterministic_output_order'], listFunctions),
    subcommand('load', -3, ['write', 'denyoom', 'noscript'], EVERY_SHARD, loadFunctions),
    subcommand('restore', -3, ['write', 'denyoom', 'noscript'], EVERY_SHARD, restoreFunctions),
    subcommand(
      'stats',
      2,
      ['noscript', 'allow_busy'],
      ['nondeterministic_output', EVERY_SHARD[0], 'response_policy:special'],
      functionStats,
    ),
  ],
);

const commands: CommandDefinition[] = [
  ...runners(
    'eval',
    evaluate,
    ({ isRestRequest }, body) => flagsOfScript(body, isRestRequest),
    (_, body) => body,
  ),
  ...runners(
    'evalsha',
    evaluateSha,
    ({ server, isRestRequest }, sha) => flagsOfScript(server.get(Scripts).body(sha) ?? '', isRestRequest),
    (server, sha) => server.get(Scripts).body(sha),
  ),
  ...runners(
    'fcall',
    callFunction,
    flagsOfFunction,
    (server, name) => server.get(Scripts).functions?.find(name)?.library.code,
  ),
  script,
  functions,
];

export default { name: 'scripting', commands, attach: (server) => new Scripts(server) } satisfies Module;
