import type { Bytes } from '../../protocol/reply';
import type { Loader } from '../module-set';
import type { Command } from './command';

/** The commands that a server knows. */
export class CommandTable {
  private readonly commands = new Map<Bytes, Command>();
  /** Spares the usual spellings a change of case on each call. */
  private readonly upperCase = new Map<Bytes, Command>();

  constructor(private readonly loader?: Loader) {}

  add(command: Command): void {
    this.commands.set(command.name.toLowerCase(), command);
  }

  /** The command or subcommand that the arguments name, whatever their number. */
  find(args: Bytes[]): Command | undefined {
    const command = this.topLevel(args[0]);
    return command?.subcommands && args.length > 1 ? command.subcommands.get(args[1].toLowerCase()) : command;
  }

  /** By its full name in any case: `GET`, `client|list`. */
  named(name: Bytes): Command | undefined {
    const words = name.split('|', 3);
    if (words.length === 1) return this.topLevel(name);
    return words.length === 2 ? this.topLevel(words[0])?.subcommands?.get(words[1].toLowerCase()) : undefined;
  }

  /** The top-level commands. */
  all(): Command[] {
    this.loader?.loadAll();
    return [...this.commands.values()];
  }

  /** Subcommands too. */
  every(): Command[] {
    return this.all().flatMap((command) => [command, ...(command.subcommands?.values() ?? [])]);
  }

  private topLevel(name: Bytes): Command | undefined {
    let command = this.commands.get(name) ?? this.upperCase.get(name);
    if (command) return command;
    const lowerCase = name.toLowerCase();
    if (!this.commands.has(lowerCase)) this.loader?.loadOwnerOf(lowerCase);
    command = this.commands.get(lowerCase);
    if (command) this.upperCase.set(lowerCase.toUpperCase(), command);
    return command;
  }
}
