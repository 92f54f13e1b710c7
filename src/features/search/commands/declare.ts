import type { CommandDefinition, CommandFlag, Handler } from '../../../kernel/commands/command';
import { wrongArity } from '../../../kernel/commands/errors';

export interface Declaration {
  readonly flags: readonly CommandFlag[];
  readonly acl?: readonly string[];
  /** How many arguments it takes, its name included. */
  readonly least: number;
  readonly most?: number;
  /** Redis checks this many first. It then passes the command on under a name with `_`, which later errors show. */
  readonly checkedFirst?: number;
}

export const READS: readonly CommandFlag[] = ['readonly'];
export const WRITES: readonly CommandFlag[] = ['write'];
export const GROWS: readonly CommandFlag[] = ['write', 'denyoom'];

/** The module declares no arities, so a wrong one is found only when the command runs, even in a transaction. */
export function declare(name: string, declaration: Declaration, run: Handler): CommandDefinition {
  const { flags, acl = [], least, most = Infinity, checkedFirst = Infinity } = declaration;
  const fullName = `FT.${name.toUpperCase()}`;
  return {
    name: fullName,
    arity: -1,
    flags: [...flags, 'module'],
    acl: [...acl, 'search'],
    run(client, args) {
      if (args.length >= least && args.length <= most) return run(client, args);
      throw wrongArity(args.length < checkedFirst ? fullName : `_${fullName}`);
    },
  };
}
