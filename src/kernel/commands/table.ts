import type { Bytes } from '../../protocol/reply';
import type { Loader } from '../module-set';
import type { Command } from './command';

/** Makes a command, unless the profile lacks it. */
type Maker = () => Command | undefined;

/** The commands that a server knows. */
export class CommandTable {
  /** A test uses few of them, so each is made when it is first asked for. */
  private readonly makers = new Map<Bytes, Maker>();
  /** By the two usual spellings, which spares them a change of case on each call. */
  private readonly made = new Map<Bytes, Command>();

  constructor(private readonly loader?: Loader) {}

  add(name: string, make: Maker): void {
    const earlier = this.makers.get(name.toLowerCase());
    this.makers.set(name.toLowerCase(), earlier ? () => make() ?? earlier() : make);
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
    return [...this.makers.keys()].flatMap((name) => this.topLevel(name) ?? []);
  }

  /** Subcommands too. */
  every(): Command[] {
    return this.all().flatMap((command) => [command, ...(command.subcommands?.values() ?? [])]);
  }

  private topLevel(name: Bytes): Command | undefined {
    return this.made.get(name) ?? this.make(name.toLowerCase());
  }

  private make(name: Bytes): Command | undefined {
    if (!this.makers.has(name)) this.loader?.loadOwnerOf(name);
    const command = this.made.get(name) ?? this.makers.get(name)?.();
    if (command) this.made.set(name, command).set(name.toUpperCase(), command);
    return command;
  }
}
