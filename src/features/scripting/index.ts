import { OK, ReplyError, type Bytes } from '../../protocol/reply';
import type { Client } from '../../kernel/client';
import type { CommandFlag } from '../../kernel/commands/command';
import { keyword } from '../../kernel/commands/arguments';
import { container, countedKeys, type CommandDefinition, type Handler } from '../../kernel/commands/define';
import { error, notSupported } from '../../kernel/commands/errors';
import { commandFlags, flagsOfScript, type ScriptFlags } from './flags';

type Engine = typeof import('./handlers');

let loaded: Engine | undefined;
const engine = (): Engine => (loaded ??= require('./handlers') as typeof import('./handlers'));

const EVERY_SHARD = ['request_policy:all_shards', 'response_policy:all_succeeded'];
const EVERY_NODE = ['request_policy:all_nodes', 'response_policy:all_succeeded'];
const RUNNER_FLAGS = ['noscript', 'stale', 'skip_monitor', 'no_mandatory_keys'] as const;

/** A command that runs Lua, and its read-only twin. `flagsOf` finds the flags of what its first argument names. */
function runners(
  name: string,
  run: Handler,
  flagsOf: (client: Client, word: Bytes) => ScriptFlags,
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
  const shared = { arity: -3, acl: ['scripting'], flagsFor, run } as const;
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
    subcommand('debug', 3, ['noscript'], [], (_, args) => {
      const mode = keyword(args[2]);
      if (mode === 'yes' || mode === 'sync') throw notSupported('SCRIPT DEBUG', 'its Lua has no debugger');
      if (mode !== 'no') throw error('Use SCRIPT DEBUG YES/SYNC/NO');
      return OK;
    }),
    subcommand('exists', -3, ['noscript'], [EVERY_SHARD[0], 'response_policy:agg_logical_and'], ({ server }, args) =>
      args.slice(2).map((sha) => (server.scripts.body(sha) === undefined ? 0 : 1)),
    ),
    subcommand('flush', -2, ['noscript'], EVERY_NODE, ({ server }, args) => {
      if (args.length > 2 && !hasFlushMode(args)) throw error('SCRIPT FLUSH only support SYNC|ASYNC option');
      server.scripts.clearBodies();
      return OK;
    }),
    kill,
    subcommand('load', 3, ['noscript', 'stale'], EVERY_NODE, (client, args) => engine().loadScript(client, args)),
  ],
);

const functions = container(
  'function',
  ['scripting'],
  [
    subcommand('delete', 3, ['write', 'noscript'], EVERY_SHARD, ({ server }, args) => {
      if (!server.scripts.libraries.delete(args[2])) throw error('Library not found');
      server.changes++;
      return OK;
    }),
    subcommand('dump', 2, ['noscript'], [], (client) => engine().dumpFunctions(client)),
    subcommand('flush', -2, ['write', 'noscript'], EVERY_SHARD, ({ server }, args) => {
      if (args.length > 3)
        throw error(`unknown subcommand or wrong number of arguments for '${args[1]}'. Try FUNCTION HELP.`);
      if (args.length > 2 && !hasFlushMode(args)) throw error('FUNCTION FLUSH only supports SYNC|ASYNC option');
      server.scripts.libraries = new Map();
      server.changes++;
      return OK;
    }),
    kill,
    subcommand('list', -2, ['noscript'], ['nondeterministic_output_order'], (client, args) =>
      engine().listFunctions(client, args),
    ),
    subcommand('load', -3, ['write', 'denyoom', 'noscript'], EVERY_SHARD, (client, args) =>
      engine().loadFunctions(client, args),
    ),
    subcommand('restore', -3, ['write', 'denyoom', 'noscript'], EVERY_SHARD, (client, args) =>
      engine().restoreFunctions(client, args),
    ),
    subcommand(
      'stats',
      2,
      ['noscript', 'allow_busy'],
      ['nondeterministic_output', EVERY_SHARD[0], 'response_policy:special'],
      (client) => engine().functionStats(client),
    ),
  ],
);

export const scriptingCommands: CommandDefinition[] = [
  ...runners(
    'eval',
    (client, args) => engine().evaluate(client, args),
    (_, body) => flagsOfScript(body),
  ),
  ...runners(
    'evalsha',
    (client, args) => engine().evaluateSha(client, args),
    ({ server }, sha) => flagsOfScript(server.scripts.body(sha) ?? ''),
  ),
  ...runners(
    'fcall',
    (client, args) => engine().callFunction(client, args),
    (client, name) => engine().flagsOfFunction(client, name),
  ),
  script,
  functions,
];
