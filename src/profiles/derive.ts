import { INFO_SECTION } from '../features/info/behaviours';
import type { Departure } from '../kernel/behaviour';
import type { Client } from '../kernel/client';
import type { CommandDefinition, Handler } from '../kernel/commands/command';
import type { SettingDefinition } from '../kernel/config/definitions';
import type { Call } from '../kernel/dispatch';
import type { HeavyModule, InfoFields, Module, Profile } from '../kernel/module';
import type { Server } from '../kernel/server';
import { ReplyError, type Bytes, type Reply } from '../protocol/reply';

/** `null` drops a command. An object replaces some of its fields. */
export type CommandChange = null | Partial<CommandDefinition> | ((definition: CommandDefinition) => CommandDefinition);

/** Replaces a part of an error, code included, as `String.replace` does; in the named commands only, if any are. */
export type ErrorChange = readonly [inherited: string | RegExp, own: string, commands?: string];

/** How a version differs from its neighbour. Where a key names something, it may name several, with spaces between. */
export interface Differences
  extends
    Pick<Profile, 'name' | 'version'>,
    Partial<Pick<Profile, 'redisVersion' | 'rdbVersion' | 'categories' | 'bundled'>> {
  /** New commands, types, settings and hooks. One that has the name of a module of the neighbour takes its place. */
  readonly modules?: readonly (Module | HeavyModule)[];
  /** By names such as `get` and `client|list`, or `*` for all, in this order. What has a `since` needs no entry. */
  readonly commands?: Readonly<Record<string, CommandChange>>;
  /** `null` drops a setting. */
  readonly settings?: Readonly<Record<string, null | Partial<SettingDefinition>>>;
  readonly errors?: readonly ErrorChange[];
  /** For what holds for the replies of all commands. */
  readonly replies?: (reply: Reply, call: Call) => Reply;
  /** By section, in lower case: `null` drops it, a string drops those fields, and a function gives its fields. */
  readonly info?: Readonly<Record<string, null | string | ((fields: InfoFields, server: Server) => InfoFields)>>;
  readonly behaviours?: readonly Departure[];
}

const words = (text: string): string[] => text.trim().split(/\s+/);

function byName<Change>(changes: Readonly<Record<string, Change>> = {}): (name: string) => Change[] {
  const entries = Object.entries(changes).map(([names, change]) => ({ names: new Set(words(names)), change }));
  return (name) => entries.filter(({ names }) => names.has(name) || names.has('*')).map(({ change }) => change);
}

function commandsOf(base: Profile, { commands }: Differences): Profile['reviseCommand'] {
  const changesTo = byName(commands);
  return (declared, name) => {
    let definition = base.reviseCommand ? base.reviseCommand(declared, name) : declared;
    for (const change of changesTo(name)) {
      if (!definition || !change) return undefined;
      definition = typeof change === 'function' ? change(definition) : { ...definition, ...change };
    }
    return definition;
  };
}

function settingsOf(base: Profile, { settings }: Differences): Profile['reviseSetting'] {
  const changesTo = byName(settings);
  return (declared, name) =>
    changesTo(name).reduce<SettingDefinition>(
      (definition, change) => ({ ...definition, ...(change ?? { isAbsent: true }) }),
      base.reviseSetting?.(declared, name) ?? declared,
    );
}

function repliesOf(base: Profile, { errors = [], replies }: Differences): Profile['reviseReply'] {
  if (errors.length === 0 && !replies) return base.reviseReply;
  const changes = errors.map(([inherited, own, names]) => ({ inherited, own, names: names && words(names) }));
  const reword = (error: ReplyError, { command, isRefused }: Call): ReplyError => {
    // What a script answers is the user's text, or has been reworded already.
    const isOwn = isRefused || !command.definition.flagsFor;
    let { message } = error;
    for (const { inherited, own, names } of changes) {
      if (names ? names.includes(command.name) : isOwn) message = message.replace(inherited, own);
    }
    return message === error.message ? error : new ReplyError(message);
  };
  return (given, call) => {
    let reply = base.reviseReply ? base.reviseReply(given, call) : given;
    if (reply instanceof ReplyError) reply = reword(reply, call);
    return replies ? replies(reply, call) : reply;
  };
}

function infoOf({ info }: Differences): Departure {
  const changesTo = byName(info);
  return INFO_SECTION.becomes((inherited) => (given, section, server) => {
    let fields = inherited(given, section, server);
    for (const change of changesTo(section)) {
      if (!fields || !change) return undefined;
      if (typeof change === 'function') fields = change(fields, server);
      else for (const name of words(change)) delete fields[name];
    }
    return fields;
  });
}

/** With the name of its base and a later number, it describes a patch release. */
export function derive(base: Profile, differences: Differences): Profile {
  const { name, version, modules: added = [] } = differences;
  const behaviours = new Map(base.behaviours);
  for (const [behaviour, change] of [infoOf(differences), ...(differences.behaviours ?? [])]) {
    behaviours.set(behaviour, change(behaviour.in({ profile: { ...base, behaviours } }) as never));
  }
  return {
    ...base,
    name,
    version,
    earlier: name === base.name && version !== base.version ? base : undefined,
    redisVersion: differences.redisVersion ?? base.redisVersion,
    rdbVersion: differences.rdbVersion ?? base.rdbVersion,
    categories: differences.categories ?? base.categories,
    bundled: differences.bundled ?? base.bundled,
    modules: [...new Map([...base.modules, ...added].map((module) => [module.name, module])).values()],
    behaviours,
    reviseCommand: commandsOf(base, differences),
    reviseSetting: settingsOf(base, differences),
    reviseReply: repliesOf(base, differences),
  };
}

/** A change that puts a handler around the neighbour's. */
export const around =
  (wrap: (client: Client, args: Bytes[], inherited: Handler) => Reply) =>
  (definition: CommandDefinition): CommandDefinition => ({
    ...definition,
    run: (client, args) => wrap(client, args, definition.run as Handler),
  });

/** A change that gives a container more subcommands. */
export const withSubcommands =
  (...added: CommandDefinition[]) =>
  (definition: CommandDefinition): CommandDefinition => ({
    ...definition,
    subcommands: [...added, ...(definition.subcommands ?? [])],
  });
