import { globMatches } from '../../data/glob';
import type { TableOrder } from '../../data/table-order';
import type { Client } from '../../kernel/client';
import { keyword, oneOf } from '../../kernel/commands/arguments';
import type { Command, CommandFlag } from '../../kernel/commands/command';
import { error, syntaxError } from '../../kernel/commands/errors';
import type { KeyFlag, KeyReference, KeySpec } from '../../kernel/commands/key-specs';
import { record } from '../../kernel/commands/record';
import type { Server } from '../../kernel/server';
import { map, set, status, type Bytes, type Reply } from '../../protocol/reply';
import { listedModules } from './listed-modules';

/** In the order that Redis lists them. */
const SHOWN_FLAGS: readonly CommandFlag[] = [
  'write',
  'readonly',
  'denyoom',
  'module',
  'admin',
  'pubsub',
  'noscript',
  'blocking',
  'loading',
  'stale',
  'skip_monitor',
  'skip_slowlog',
  'skip_commandlog',
  'asking',
  'fast',
  'no_auth',
  'no_mandatory_keys',
  'no_async_loading',
  'no_multi',
  'allow_busy',
];

const subcommandsOf = (command: Command, order: TableOrder): Command[] =>
  order.byName([...(command.subcommands?.values() ?? [])]);

/** Subcommands too. */
export const everyCommand = ({ commands, random: { order } }: Server): Command[] =>
  order.byName(commands.all()).flatMap((command) => [command, ...subcommandsOf(command, order)]);

const keyFlags = (flags: readonly KeyFlag[]): Reply => set(flags.map(status));

const search = (type: string, spec: Record<string, Reply>): Reply => record({ type, spec: record(spec) });

function describeKeySpec(spec: KeySpec): Reply {
  const flags = keyFlags(spec.flags);
  if (spec.kind === 'unknown') {
    return record({ flags, begin_search: search('unknown', {}), find_keys: search('unknown', {}) });
  }
  const { start } = spec;
  return record({
    flags,
    begin_search:
      typeof start === 'number'
        ? search('index', { index: start })
        : search('keyword', { keyword: start.keyword, startfrom: start.from }),
    find_keys:
      spec.kind === 'range'
        ? search('range', { lastkey: spec.last, keystep: spec.step, limit: spec.limit })
        : search('keynum', { keynumidx: 0, firstkey: 1, keystep: spec.step }),
  });
}

/** The first key, last key and step that older clients go by, and whether there are keys that those miss. */
function fixedKeys(specs: readonly KeySpec[]): { range: [number, number, number]; hasOthers: boolean } {
  let range: [number, number, number] = [0, 0, 0];
  let hasOthers = false;
  for (const spec of specs) {
    if (spec.kind !== 'range' || typeof spec.start !== 'number' || (range[0] > 0 && spec.start !== range[1] + 1)) {
      hasOthers = true;
    } else {
      range = [range[0] || spec.start, spec.last < 0 ? spec.last : spec.start + spec.last, spec.step];
      hasOthers ||= spec.flags.includes('incomplete');
    }
  }
  return { range, hasOthers };
}

function categoriesOf(command: Command, { profile }: Server): string[] {
  const own = command.categories;
  return [...new Set([...profile.categories.filter((category) => own.includes(category)), ...own])];
}

function describe(command: Command | undefined, server: Server): Reply {
  if (!command) return null;
  const { arity, keys = [], tips = [] } = command.definition;
  const { range, hasOthers } = fixedKeys(keys);
  const flags = [...SHOWN_FLAGS.filter((flag) => command.has(flag)), ...(hasOthers ? ['movablekeys'] : [])];
  return [
    command.name,
    arity,
    set(flags.map(status)),
    ...range,
    set(categoriesOf(command, server).map((category) => status(`@${category}`))),
    set([...tips]),
    set(keys.map(describeKeySpec)),
    command.subcommands ? subcommandsOf(command, server.random.order).map((each) => describe(each, server)) : set([]),
  ];
}

export function info({ server }: Client, args: Bytes[]): Reply {
  const { commands } = server;
  const { order } = server.random;
  const wanted = args.length > 2 ? args.slice(2).map((name) => commands.named(name)) : order.byName(commands.all());
  return wanted.map((command) => describe(command, server));
}

function documentOne(command: Command, server: Server): Reply {
  const group = server.modules.groupOf(command);
  const listed = listedModules(server.profile).find(({ name }) => name === command.family);
  if (listed) return record({ group, module: listed.listedAs[0] });
  return record({
    summary: `See https://redis.io/commands/${command.name.replace('|', '-')}/`,
    group,
    arguments: [],
    ...(command.subcommands && { subcommands: document(subcommandsOf(command, server.random.order), server) }),
  });
}

const document = (commands: Command[], server: Server): Reply =>
  map(commands.flatMap((command) => [command.name, documentOne(command, server)]));

export function docs({ server }: Client, args: Bytes[]): Reply {
  const { commands, random } = server;
  const named = args.slice(2).flatMap((name) => commands.named(name) ?? []);
  return document(args.length > 2 ? named : random.order.byName(commands.all()), server);
}

function listFilter({ profile }: Server, args: Bytes[]): (command: Command) => boolean {
  if (args.length === 2) return () => true;
  if (args.length !== 5 || keyword(args[2]) !== 'filterby') throw syntaxError();
  const value = args[4].toLowerCase();
  switch (oneOf(args[3], 'module', 'aclcat', 'pattern')) {
    case 'module':
      return (command) =>
        listedModules(profile).some(({ name, listedAs }) => listedAs[0] === args[4] && name === command.family);
    case 'aclcat':
      return (command) => command.categories.includes(value);
    case 'pattern':
      return (command) => globMatches(value, command.name.toLowerCase());
  }
}

export function list({ server }: Client, args: Bytes[]): Reply {
  return everyCommand(server)
    .filter(listFilter(server, args))
    .map((command) => command.name);
}

function keysOf({ server }: Client, call: Bytes[]): KeyReference[] {
  const command = server.commands.find(call);
  if (!command) throw error('Invalid command specified');
  const { keys: specs = [], findKeys } = command.definition;
  if (!findKeys && specs.every((spec) => spec.flags.includes('not_key')))
    throw error('The command has no key arguments');
  if (!command.accepts(call.length)) throw error('Invalid number of arguments specified for command');
  const keys = command.locateKeys(call) ?? [];
  // PFMERGE runs without a source, but its specs ask for one.
  const isCutShort = !findKeys && specs.some((spec) => 'start' in spec && spec.start === call.length);
  if (isCutShort || (keys.length === 0 && !command.has('no_mandatory_keys')))
    throw error('Invalid arguments specified for command');
  return keys;
}

export function getKeys(client: Client, args: Bytes[], withFlags: boolean): Reply {
  const call = args.slice(2);
  return keysOf(client, call).map(({ index, flags }) =>
    withFlags
      ? [call[index], keyFlags(flags.filter((flag) => flag !== 'incomplete' && flag !== 'variable_flags'))]
      : call[index],
  );
}
