import { globMatches } from '../../data/glob';
import type { Command } from '../../kernel/commands/command';
import type { Bytes } from '../../protocol/reply';

export const READ = 1;
export const WRITE = 2;
export const READ_WRITE = READ | WRITE;

/** One set of commands, with the keys and channels that they may touch. */
export class Selector {
  /** What holds for a command that no rule names. */
  hasAllCommands = false;
  /** Whether each of `get`, `client|list`, `select|0` or `@read` is allowed. The last one that applies decides. */
  commandRules = new Map<Bytes, boolean>();
  hasAllKeys = false;
  /** The access that each pattern grants. */
  keyPatterns = new Map<Bytes, number>();
  channelPatterns = new Set<Bytes>();
  /** In order. Undefined for all of them. */
  databases?: readonly number[] = undefined;

  constructor(public hasAllChannels: boolean) {}

  static unrestricted(): Selector {
    return Object.assign(new Selector(true), { hasAllCommands: true, hasAllKeys: true });
  }

  clone(): Selector {
    return Object.assign(new Selector(this.hasAllChannels), this, {
      commandRules: new Map(this.commandRules),
      keyPatterns: new Map(this.keyPatterns),
      channelPatterns: new Set(this.channelPatterns),
    });
  }

  allowsCommand(command: Command, args: Bytes[]): boolean {
    if (command.has('no_auth')) return true;
    const { parent } = command;
    const name = command.name.toLowerCase();
    const withArgument = parent || args.length < 2 ? name : `${name}|${args[1].toLowerCase()}`;
    const categories = [...command.categories, ...(parent?.categories ?? [])];
    let isAllowed = this.hasAllCommands;
    for (const [subject, allows] of this.commandRules) {
      const applies = subject.startsWith('@')
        ? categories.includes(subject.slice(1))
        : subject === name || subject === parent?.name || subject === withArgument;
      if (applies) isAllowed = allows;
    }
    return isAllowed;
  }

  allowsKey(key: Bytes, access: number): boolean {
    if (this.hasAllKeys) return true;
    for (const [pattern, granted] of this.keyPatterns) {
      if ((granted & access) === access && globMatches(pattern, key)) return true;
    }
    return false;
  }

  get readsAllKeys(): boolean {
    return this.hasAllKeys || ((this.keyPatterns.get('*') ?? 0) & READ) !== 0;
  }

  /** A pattern subscription must spell one of the granted patterns exactly. */
  allowsChannel(name: Bytes, isPattern: boolean): boolean {
    if (this.hasAllChannels) return true;
    if (isPattern) return this.channelPatterns.has(name);
    for (const pattern of this.channelPatterns) if (globMatches(pattern, name)) return true;
    return false;
  }
}
