import { status } from '../../protocol/reply';
import type { AclCategory, CommandDefinition } from './command';
import { notSupported } from './errors';

export type { CommandDefinition, Handler } from './command';
export { countedKeys, key, keyRange, unknownKeys } from './key-specs';

/** A command that is made of subcommands. It gets a HELP that lists them, in the given categories. */
export function container(name: string, helpAcl: AclCategory[], subcommands: CommandDefinition[]): CommandDefinition {
  const help: CommandDefinition = {
    name: 'help',
    arity: 2,
    flags: ['loading', 'stale'],
    acl: helpAcl,
    run: () =>
      [
        `${name.toUpperCase()} <subcommand> [<arg> [value] [opt] ...]. Subcommands are:`,
        ...[...subcommands, help].map((subcommand) => subcommand.name.toUpperCase()),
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
