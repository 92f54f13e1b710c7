// Before Redis 7.0, a subcommand was only an argument: one set of flags held for all, and each checked its own arity.
import { cString } from '../../data/c-string';
import { memberOf } from '../../features/cluster/member';
import type { Client } from '../../kernel/client';
import type { CommandDefinition, CommandFlag, Handler } from '../../kernel/commands/command';
import { error, noSuchKey } from '../../kernel/commands/errors';
import { key, locateKeys, unknownKeys } from '../../kernel/commands/key-specs';
import { keyword } from '../../kernel/commands/options';
import { status, type Bytes, type ReplyError } from '../../protocol/reply';
import { groupOf } from '../../types/stream/commands/arguments';
import { existingStream } from '../../types/stream/commands/groups';
import { Stream } from '../../types/stream/stream';

const ADMIN: CommandFlag[] = ['admin', 'noscript', 'loading', 'stale'];

const TRAITS: Record<string, Partial<CommandDefinition>> = {
  acl: { flags: ADMIN },
  client: { flags: ADMIN, acl: ['connection'] },
  cluster: { flags: ['admin', 'stale'] },
  config: { flags: ADMIN },
  latency: { flags: ADMIN },
  memory: {
    flags: ['readonly'],
    keys: [unknownKeys(['RO'])],
    findKeys: (args) => (keyword(args[1]) === 'usage' ? locateKeys([key(2, ['RO'])], args) : []),
  },
  module: { flags: ['admin', 'noscript'] },
  object: { flags: ['readonly'], acl: ['keyspace'], keys: [key(2, ['RO'])] },
  pubsub: { flags: ['pubsub', 'loading', 'stale'] },
  script: { flags: ['noscript', 'may_replicate'], acl: ['scripting'] },
  slowlog: { flags: ['admin', 'loading', 'stale'] },
  xgroup: { flags: ['write', 'denyoom'], acl: ['stream'], keys: [key(2, ['RW'])] },
  xinfo: { flags: ['readonly'], acl: ['stream'], keys: [key(2, ['RO'])] },
};

/** What a command checks before it looks at its subcommand. */
const FIRST_CHECKS: Record<string, ((client: Client, args: Bytes[]) => unknown) | undefined> = {
  cluster: memberOf,
  xgroup(client, args) {
    const word = keyword(args[1]);
    if (args.length === 6 && word === 'create' && keyword(args[5]) !== 'mkstream') throw unknownSubcommand(args);
    if (args.length < 4 || (args.length === 6 && word === 'create')) return;
    const stream = existingStream(client, args);
    if (['setid', 'createconsumer', 'delconsumer'].includes(word)) groupOf(stream, args[2], args[3]);
  },
  xinfo({ db }, args) {
    if (args.length > 2 && keyword(args[1]) !== 'help' && !db.read(args[2], Stream)) throw noSuchKey();
  },
};

const unknownSubcommand = ([command, subcommand]: Bytes[]): ReplyError =>
  error(
    `Unknown subcommand or wrong number of arguments for '${cString(subcommand)}'. Try ${command.toUpperCase()} HELP.`,
  );

/** One command in place of a container and these subcommands of it. */
export function flatten(container: CommandDefinition, subcommands: CommandDefinition[]): CommandDefinition {
  const byName = new Map(subcommands.map((subcommand) => [subcommand.name, subcommand]));
  const run: Handler = (client, args) => {
    if (args.length === 1) return (container.run as Handler)(client, args);
    FIRST_CHECKS[container.name]?.(client, args);
    const found = byName.get(keyword(args[1]));
    if (!found || (found.arity > 0 ? args.length !== found.arity : args.length < -found.arity))
      throw unknownSubcommand(args);
    if (found.name !== 'help') return (found.run as Handler)(client, args);
    const title = `${container.name.toUpperCase()} <subcommand> [<arg> [value] [opt] ...]. Subcommands are:`;
    return [title, ...[...byName.keys()].map((name) => name.toUpperCase())].map(status);
  };
  return { ...container, ...TRAITS[container.name], subcommands: undefined, takes: [...byName.keys()], run };
}
