import { asRecord, scalarToBytes } from '../../../src/data/plain/text';
import type { StoredValue } from '../../../src/data/value';
import { nonNegative } from '../../../src/kernel/commands/arguments';
import { key, type CommandDefinition } from '../../../src/kernel/commands/define';
import type { Module } from '../../../src/kernel/module';
import type { ValueType } from '../../../src/kernel/value-types';
import type { ModuleOutput } from '../../../src/rdb/modules';

class Tally implements StoredValue {
  readonly type = 'tally-dbl';
  readonly encoding = 'raw';
  readonly isEmpty = false;
  constructor(public count = 0) {}
  clone = () => new Tally(this.count);
  memoryUsage = () => 8;
}

const type: ValueType<Tally> = {
  name: 'tally-dbl',
  rdb: {
    name: 'tally-dbl',
    version: 1,
    read: (input) => new Tally(input.unsigned()),
    write: (output: ModuleOutput, tally: Tally) => output.unsigned(tally.count),
  },
  plain: {
    tags: ['$tally'],
    from: (source) => new Tally(nonNegative(scalarToBytes(asRecord(source, '$tally').$tally))),
    to: (tally) => ({ $tally: tally.count }),
  },
};

const add: CommandDefinition = {
  name: 'tally.add',
  arity: 2,
  flags: ['write', 'denyoom'],
  keys: [key(1, ['RW', 'access', 'update'])],
  run({ db }, [, name]) {
    const count = ++db.obtain(name, Tally).count;
    db.changed(name, 'module', 'tally.add');
    return count;
  },
};

export default { name: 'tally', commands: [add], types: [type] } satisfies Module;
