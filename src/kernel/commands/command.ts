import type { Bytes, Reply } from '../../protocol/reply';
import type { Client } from '../client';
import type { Server } from '../server';
import { locateKeys, type KeyReference, type KeySpec } from './key-specs';

export type CommandFlag =
  | 'write'
  | 'readonly'
  | 'denyoom'
  | 'module'
  | 'admin'
  | 'pubsub'
  | 'noscript'
  | 'blocking'
  | 'loading'
  | 'stale'
  | 'skip_monitor'
  | 'skip_slowlog'
  | 'skip_commandlog'
  | 'asking'
  | 'fast'
  | 'no_auth'
  | 'no_mandatory_keys'
  | 'no_async_loading'
  | 'no_multi'
  | 'allow_busy'
  // Hidden from COMMAND: the command may change what a replica would see although it is no write, as PUBLISH does.
  | 'may_replicate';

/** `args[0]` is the command's name, and the arity has been checked. An error reply is thrown as a ReplyError. */
export type Handler = (client: Client, args: Bytes[]) => Reply;

/** All that is known of a command, declared beside its handler. */
export interface CommandDefinition {
  /** As Redis lists it, which is in lower case but for some modules; for a subcommand, its own word alone. */
  readonly name: string;
  /** The number of arguments, the name included; negative means at least that many. */
  readonly arity: number;
  /** The first version that has it, if that is after Redis 6.2: '7.0', 'valkey-8.1' or '7.4 valkey-9.0'. */
  readonly since?: string;
  readonly flags: readonly CommandFlag[];
  /** The categories that do not follow from the flags. */
  readonly acl?: readonly string[];
  readonly tips?: readonly string[];
  readonly keys?: readonly KeySpec[];
  /** For a command whose specs cannot say exactly where its keys are, or what it does to them. */
  readonly findKeys?: (args: Bytes[]) => KeyReference[] | undefined;
  /** For a command that runs others: the flags that stand in for its own where a call is checked, if any. */
  readonly flagsFor?: (client: Client, args: Bytes[]) => readonly CommandFlag[] | undefined;
  /** For a command that runs a script: the source that its first argument names, if the server has it. */
  readonly sourceOf?: (server: Server, word: Bytes) => Bytes | undefined;
  readonly subcommands?: readonly CommandDefinition[];
  /** In a version with no subcommands in its table: the names of those that `run` takes as an argument. */
  readonly takes?: readonly string[];
  /** Set on a command that only answers with an error naming redis-double: why it cannot work here. */
  readonly unsupported?: string;
  /** What of Redis's command is missing here, for the documentation. */
  readonly limitation?: string;
  /** Absent only on a container that always needs a subcommand. */
  readonly run?: Handler;
}

/** A definition, with what follows from it. */
export class Command {
  /** As Redis prints it: `get`, `client|list`. */
  readonly name: string;
  readonly run: Handler;
  readonly isWrite: boolean;
  readonly isReadonly: boolean;
  readonly subcommands?: ReadonlyMap<string, Command>;
  private readonly arity: number;
  private knownCategories?: readonly string[] = undefined;

  constructor(
    readonly definition: CommandDefinition,
    /** The name of its module. */
    readonly family: string,
    readonly parent?: Command,
  ) {
    this.name = parent ? `${parent.name}|${definition.name}` : definition.name;
    this.arity = definition.arity;
    this.run = definition.run as Handler;
    this.isWrite = this.has('write');
    this.isReadonly = this.has('readonly');
    this.subcommands =
      definition.subcommands &&
      new Map(definition.subcommands.map((sub) => [sub.name, new Command(sub, family, this)]));
  }

  has(flag: CommandFlag): boolean {
    return this.definition.flags.includes(flag);
  }

  flagsOf(client: Client, args: Bytes[]): readonly CommandFlag[] {
    return this.definition.flagsFor?.(client, args) ?? this.definition.flags;
  }

  accepts(argumentCount: number): boolean {
    return this.arity > 0 ? argumentCount === this.arity : argumentCount >= -this.arity;
  }

  /** Such as `client|list`, even in a version whose table has no subcommands. */
  fullName(args: readonly Bytes[]): string {
    const { takes } = this.definition;
    if (!takes) return this.name;
    const word = args[1]?.toLowerCase();
    return takes.includes(word) ? `${this.name}|${word}` : this.name;
  }

  get categories(): readonly string[] {
    return (this.knownCategories ??= this.findCategories());
  }

  private findCategories(): string[] {
    const declared = this.definition.acl ?? [];
    // A module's command has only those that it names.
    if (this.has('module')) return [...declared];
    const implied: Record<string, boolean> = {
      read: this.isReadonly && !declared.includes('scripting'),
      write: this.isWrite,
      pubsub: this.has('pubsub'),
      admin: this.has('admin'),
      dangerous: this.has('admin'),
      blocking: this.has('blocking'),
      fast: this.has('fast'),
      slow: !this.has('fast'),
    };
    return [...new Set([...declared, ...Object.keys(implied).filter((category) => implied[category])])];
  }

  /** Shard channels are included, flagged `not_key`. Undefined if the arguments are malformed. */
  locateKeys(args: Bytes[]): KeyReference[] | undefined {
    const { findKeys, keys = [] } = this.definition;
    return findKeys ? findKeys(args) : locateKeys(keys, args);
  }
}
