import type { Bytes, Reply } from '../../protocol/reply';
import type { Client } from '../client';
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
  | 'asking'
  | 'fast'
  | 'no_auth'
  | 'no_mandatory_keys'
  | 'no_async_loading'
  | 'no_multi'
  | 'allow_busy'
  // Hidden from COMMAND: the command may change what a replica would see although it is no write, as PUBLISH does.
  | 'may_replicate';

export const ACL_CATEGORIES = [
  'keyspace',
  'read',
  'write',
  'set',
  'sortedset',
  'list',
  'hash',
  'string',
  'bitmap',
  'hyperloglog',
  'geo',
  'stream',
  'pubsub',
  'admin',
  'fast',
  'slow',
  'blocking',
  'dangerous',
  'connection',
  'transaction',
  'scripting',
  'json',
  'bloom',
] as const;

export type AclCategory = (typeof ACL_CATEGORIES)[number];

/** `args[0]` is the command's name, and the arity has been checked. An error reply is thrown as a ReplyError. */
export type Handler = (client: Client, args: Bytes[]) => Reply;

/** All that is known of a command, declared beside its handler. */
export interface CommandDefinition {
  /** In lower case; for a subcommand, its own word alone. */
  readonly name: string;
  /** The number of arguments, the name included; negative means at least that many. */
  readonly arity: number;
  readonly flags: readonly CommandFlag[];
  /** The categories that do not follow from the flags. */
  readonly acl?: readonly AclCategory[];
  readonly tips?: readonly string[];
  readonly keys?: readonly KeySpec[];
  /** For a command whose specs cannot say exactly where its keys are, or what it does to them. */
  readonly findKeys?: (args: Bytes[]) => KeyReference[] | undefined;
  /** For a script: the flags that it declares, if any, which stand in for the command's where a call is checked. */
  readonly flagsFor?: (client: Client, args: Bytes[]) => readonly CommandFlag[] | undefined;
  readonly subcommands?: readonly CommandDefinition[];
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
  readonly isDebug: boolean;
  readonly subcommands?: ReadonlyMap<string, Command>;
  private readonly arity: number;
  private knownCategories?: readonly AclCategory[] = undefined;

  constructor(
    readonly definition: CommandDefinition,
    readonly family: string,
    readonly parent?: Command,
  ) {
    this.name = parent ? `${parent.name}|${definition.name}` : definition.name;
    this.arity = definition.arity;
    this.run = definition.run as Handler;
    this.isWrite = this.has('write');
    this.isReadonly = this.has('readonly');
    this.isDebug = this.name === 'debug';
    this.subcommands =
      definition.subcommands &&
      new Map(definition.subcommands.map((sub) => [sub.name, new Command(sub, family, this)]));
  }

  has(flag: CommandFlag): boolean {
    return this.definition.flags.includes(flag);
  }

  accepts(argumentCount: number): boolean {
    return this.arity > 0 ? argumentCount === this.arity : argumentCount >= -this.arity;
  }

  get categories(): readonly AclCategory[] {
    return (this.knownCategories ??= this.findCategories());
  }

  private findCategories(): AclCategory[] {
    const declared = this.definition.acl ?? [];
    const implied: Partial<Record<AclCategory, boolean>> = {
      read: this.isReadonly && !declared.includes('scripting'),
      write: this.isWrite,
      pubsub: this.has('pubsub'),
      admin: this.has('admin'),
      dangerous: this.has('admin'),
      blocking: this.has('blocking'),
      fast: this.has('fast'),
      slow: !this.has('fast'),
    };
    return ACL_CATEGORIES.filter((category) => implied[category] || declared.includes(category));
  }

  /** Shard channels are included, flagged `not_key`. Undefined if the arguments are malformed. */
  locateKeys(args: Bytes[]): KeyReference[] | undefined {
    const { findKeys, keys = [] } = this.definition;
    return findKeys ? findKeys(args) : locateKeys(keys, args);
  }
}

export interface CommandTable {
  /** The command or subcommand that the arguments name, whatever their number. */
  find(args: Bytes[]): Command | undefined;
  /** By its full name in any case: `GET`, `client|list`. */
  named(name: Bytes): Command | undefined;
  /** The top-level commands. */
  all(): Command[];
}
