import { keyRange } from '../../../kernel/commands/define';
import { atLeast, between, exactly, moduleCommands } from '../../../kernel/commands/module-commands';
import { add, addMany, increment } from './add';
import { alter, create, createRule, deleteRange, deleteRule } from './manage';
import { get, info, range } from './read';
import { getMany, queryIndex, rangeMany } from './read-many';

const WRITE = ['write', 'denyoom'] as const;
const READ = ['readonly'] as const;

export const commands = moduleCommands('timeseries', [
  { name: 'ts.create', takes: atLeast(2), flags: WRITE, isFast: true, run: create },
  { name: 'ts.alter', takes: atLeast(2), flags: WRITE, run: alter },
  { name: 'ts.add', takes: atLeast(4), flags: WRITE, run: add },
  {
    name: 'ts.madd',
    takes: (count) => count >= 4 && count % 3 === 1,
    flags: WRITE,
    keys: [keyRange(1, ['RW', 'access', 'update'], { step: 3 })],
    run: addMany,
  },
  { name: 'ts.incrby', takes: atLeast(3), flags: WRITE, run: increment(1, 'ts.incrby') },
  { name: 'ts.decrby', takes: atLeast(3), flags: WRITE, run: increment(-1, 'ts.decrby') },
  { name: 'ts.del', takes: exactly(4), flags: ['write'], run: deleteRange },
  { name: 'ts.createrule', takes: between(6, 7), flags: ['write', 'fast'], run: createRule },
  { name: 'ts.deleterule', takes: exactly(3), flags: ['write'], isFast: true, run: deleteRule },
  { name: 'ts.get', takes: between(2, 3), flags: READ, isFast: true, run: get },
  { name: 'ts.info', takes: between(2, 3), flags: READ, isFast: true, run: info },
  { name: 'ts.range', takes: atLeast(4), flags: READ, run: range(false) },
  { name: 'ts.revrange', takes: atLeast(4), flags: READ, run: range(true) },
  { name: 'ts.mget', takes: atLeast(3), flags: READ, keys: [], run: getMany },
  { name: 'ts.mrange', takes: atLeast(4), flags: READ, keys: [], run: rangeMany(false) },
  { name: 'ts.mrevrange', takes: atLeast(4), flags: READ, keys: [], run: rangeMany(true) },
  { name: 'ts.queryindex', takes: atLeast(2), flags: READ, keys: [], run: queryIndex },
]);
