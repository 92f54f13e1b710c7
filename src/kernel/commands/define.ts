import { status } from '../../protocol/reply';
import type { CommandDefinition } from './command';
import { notSupported } from './errors';

export type { CommandDefinition, Handler } from './command';
export { countedKeys, key, keyRange, unknownKeys } from './key-specs';

/** A command that is made of subcommands. It gets a HELP that lists them, in the given categories. */
export function container(name: string, helpAcl: string[], subcommands: CommandDefinition[]): CommandDefinition {
  const help: CommandDefinition = {
    name: 'help',
    arity: 2,
    flags: ['loading', 'stale'],
    acl: helpAcl,
    run: ({ command }) =>
      [
        `${name.toUpperCase()} <subcommand> [<arg> [value] [opt] ...]. Subcommands are:`,
        ...[...(command?.parent?.subcommands?.keys() ?? [])].map((word) => word.toUpperCase()),
      ].map(status),
  };
  return { name, arity: -2, flags: [], subcommands: [...subcommands, help] };
}

/** A command of Redis's that cannot work here, and says why. */
export function unsupported(definition: CommandDefinition, why: string): CommandDefinition {
  return {
    ...definition,
    unsupported: why,
    run: ({ command }) => {
      throw notSupported(`'${command?.name}'`, why);
    },
  };
}
