import type { CommandFlag } from '../../../kernel/commands/command';
import type { CommandDefinition, Handler } from '../../../kernel/commands/define';
import {
  atLeast,
  between,
  editor,
  exactly,
  moduleCommand,
  type ModuleCommand,
} from '../../../kernel/commands/module-commands';
import { vrange } from './range';
import { vcard, vdim, vemb, vgetattr, vinfo, vismember, vrandmember } from './read';
import { vlinks, vsim } from './similarity';
import { vadd, vrem, vsetattr } from './write';

/** In Redis 8.0 these have upper-case names and are in no ACL category, so `+@read` and `+@write` leave them out. */
const declare = (name: string, takes: ModuleCommand['takes'], flags: CommandFlag[], run: Handler): CommandDefinition =>
  moduleCommand({ name, takes, flags, run });

export const vectorSetCommands: CommandDefinition[] = [
  declare('VADD', atLeast(5), ['write', 'denyoom'], vadd),
  declare('VREM', exactly(3), ['write'], editor(vrem)),
  declare('VSETATTR', exactly(4), ['write', 'fast'], editor(vsetattr)),
  declare('VSIM', atLeast(4), ['readonly'], vsim),
  declare('VLINKS', between(3, 4), ['readonly', 'fast'], vlinks),
  declare('VCARD', exactly(2), ['readonly', 'fast'], vcard),
  declare('VDIM', exactly(2), ['readonly', 'fast'], vdim),
  declare('VINFO', exactly(2), ['readonly', 'fast'], vinfo),
  declare('VEMB', atLeast(3), ['readonly', 'fast'], vemb),
  declare('VGETATTR', exactly(3), ['readonly', 'fast'], vgetattr),
  declare('VISMEMBER', exactly(3), ['readonly'], vismember),
  declare('VRANDMEMBER', between(2, 3), ['readonly'], vrandmember),
  { ...declare('VRANGE', between(4, 5), ['readonly'], vrange), arity: -4, since: '8.4' },
];
