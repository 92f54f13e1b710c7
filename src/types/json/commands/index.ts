import * as handlers from './handlers';
import type { CommandFlag } from '../../../kernel/commands/command';
import { container, key, keyRange, type CommandDefinition } from '../../../kernel/commands/define';
import type { KeyFlag } from '../../../kernel/commands/key-specs';

type Handlers = typeof handlers;

function declare(name: keyof Handlers, arity: number, flags: CommandFlag[], use: KeyFlag[]): CommandDefinition {
  return {
    name: `json.${name}`,
    arity,
    flags: [...flags, 'module'],
    acl: ['json'],
    keys: [key(1, use)],
    run: handlers[name],
  };
}

const READS: KeyFlag[] = ['RO', 'access'];
const WRITES: KeyFlag[] = ['RW', 'access', 'update'];

const reader = (name: keyof Handlers, arity: number): CommandDefinition => declare(name, arity, ['readonly'], READS);
const editor = (name: keyof Handlers, arity: number): CommandDefinition => declare(name, arity, ['write'], WRITES);
const grower = (name: keyof Handlers, arity: number): CommandDefinition =>
  declare(name, arity, ['write', 'denyoom'], WRITES);

export const jsonCommands: CommandDefinition[] = [
  grower('set', -4),
  { ...grower('mset', -4), keys: [keyRange(1, WRITES, { step: 3 })] },
  grower('merge', -4),
  editor('del', -2),
  { ...editor('del', -2), name: 'json.forget' },
  editor('clear', -2),
  reader('get', -2),
  { ...reader('mget', -3), keys: [keyRange(1, READS, { last: -2 })] },
  reader('type', -2),
  reader('resp', -2),
  reader('objkeys', -2),
  reader('objlen', -2),
  container('json.debug', ['json'], [{ ...reader('memory', -3), name: 'memory', keys: [key(2, READS)] }]),
  editor('numincrby', 4),
  editor('nummultby', 4),
  editor('numpowby', 4),
  grower('toggle', 3),
  grower('strappend', -3),
  reader('strlen', -2),
  grower('arrappend', -4),
  grower('arrinsert', -5),
  editor('arrpop', -2),
  editor('arrtrim', 5),
  reader('arrindex', -4),
  reader('arrlen', -2),
];
