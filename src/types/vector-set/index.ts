import type { Module } from '../../kernel/module';
import type { ValueType } from '../../kernel/value-types';
import { vectorSetCommands } from './commands';
import { vectorSetPlain } from './plain';
import { vectorSetRdb } from './rdb';
import { Uids } from './uids';
import type { VectorSet } from './vector-set';

const type: ValueType<VectorSet> = {
  name: vectorSetRdb.name,
  rdb: vectorSetRdb,
  plain: vectorSetPlain,
  refusesCopy: true,
};

export default {
  name: 'vector-sets',
  group: 'module',
  commands: vectorSetCommands,
  types: [type],
  attach: () => new Uids(),
} satisfies Module;
