import type { CommandFlag } from '../../../kernel/commands/command';
import { key, type CommandDefinition, type Handler } from '../../../kernel/commands/define';
import { arop } from './aggregate';
import { argrep } from './grep';
import { arinfo } from './info';
import { arcount, arget, argetrange, arlastitems, arlen, armget, arnext, arscan } from './read';
import { ardel, ardelrange, arinsert, armset, arring, arseek, arset } from './write';

function declare(name: string, arity: number, flags: CommandFlag[], run: Handler): CommandDefinition {
  const change = name.startsWith('ardel') ? 'delete' : 'update';
  const keys = [key(1, flags.includes('write') ? ['RW', change] : ['RO', 'access'])];
  return { name, arity, since: '8.8', flags, acl: ['array'], keys, run };
}

export const arrayCommands: CommandDefinition[] = [
  declare('arset', -4, ['write', 'denyoom', 'fast'], arset),
  declare('armset', -4, ['write', 'denyoom', 'fast'], armset),
  declare('arinsert', -3, ['write', 'denyoom', 'fast'], arinsert),
  declare('arring', -4, ['write', 'denyoom'], arring),
  declare('arseek', 3, ['write', 'fast'], arseek),
  declare('ardel', -3, ['write', 'fast'], ardel),
  declare('ardelrange', -4, ['write'], ardelrange),
  declare('arget', 3, ['readonly', 'fast'], arget),
  declare('armget', -3, ['readonly', 'fast'], armget),
  declare('arlen', 2, ['readonly', 'fast'], arlen),
  declare('arcount', 2, ['readonly', 'fast'], arcount),
  declare('arnext', 2, ['readonly', 'fast'], arnext),
  declare('argetrange', 4, ['readonly'], argetrange),
  declare('arscan', -4, ['readonly'], arscan),
  declare('arlastitems', -3, ['readonly'], arlastitems),
  declare('argrep', -6, ['readonly'], argrep),
  declare('arop', -5, ['readonly'], arop),
  { ...declare('arinfo', -2, ['readonly'], arinfo), limitation: 'its figures about memory are estimates' },
];
