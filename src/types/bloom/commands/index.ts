import * as handlers from './handlers';
import type { CommandFlag } from '../../../kernel/commands/command';
import { key, type CommandDefinition } from '../../../kernel/commands/define';

type Handlers = typeof handlers;

function declare(name: keyof Handlers, arity: number, flags: CommandFlag[]): CommandDefinition {
  return {
    name: `bf.${name}`,
    arity,
    flags: [...flags, 'module'],
    acl: [flags.includes('write') ? 'write' : 'read', flags.includes('fast') ? 'fast' : 'slow', 'bloom'],
    keys: [key(1, flags.includes('write') ? ['RW', 'access', 'update'] : ['RO', 'access'])],
    run: handlers[name],
  };
}

export const bloomCommands: CommandDefinition[] = [
  declare('reserve', -4, ['write', 'denyoom', 'fast']),
  declare('add', 3, ['write', 'denyoom']),
  declare('madd', -3, ['write', 'denyoom']),
  declare('insert', -4, ['write', 'denyoom']),
  declare('exists', 3, ['readonly']),
  declare('mexists', -3, ['readonly']),
  declare('card', 2, ['readonly', 'fast']),
  declare('info', -2, ['readonly', 'fast']),
  declare('debug', 2, ['readonly']),
  declare('scandump', 3, ['readonly']),
  declare('loadchunk', 4, ['write', 'denyoom']),
];
