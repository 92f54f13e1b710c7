import type { Bytes } from '../../protocol/reply';
import type { Command, CommandTable } from './command';

export function tableOf(list: Command[]): CommandTable {
  const commands = new Map(list.map((command) => [command.name, command]));
  // Spares the usual spellings a change of case on each call.
  const upperCase = new Map<Bytes, Command>();

  function topLevel(name: Bytes): Command | undefined {
    let command = commands.get(name) ?? upperCase.get(name);
    if (command) return command;
    command = commands.get(name.toLowerCase());
    if (command) upperCase.set(command.name.toUpperCase(), command);
    return command;
  }

  return {
    find(args) {
      const command = topLevel(args[0]);
      return command?.subcommands && args.length > 1 ? command.subcommands.get(args[1].toLowerCase()) : command;
    },
    named(name) {
      const words = name.split('|', 3);
      if (words.length === 1) return topLevel(name);
      return words.length === 2 ? topLevel(words[0])?.subcommands?.get(words[1].toLowerCase()) : undefined;
    },
    all: () => [...commands.values()],
  };
}
