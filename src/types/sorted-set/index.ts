import type { SettingDefinitions } from '../../kernel/config/definitions';
import { memory, whole } from '../../kernel/config/kinds';
import type { Module } from '../../kernel/module';
import type { ValueType } from '../../kernel/value-types';
import { sortedSetCommands } from './commands';
import { plainSortedSet } from './plain';
import { sortedSetRdb } from './rdb';
import type { SortedSet } from './sorted-set';

const SETTINGS = {
  'zset-max-listpack-entries': { kind: whole(), initial: 128, alias: 'zset-max-ziplist-entries' },
  'zset-max-listpack-value': { kind: memory(), initial: 64, alias: 'zset-max-ziplist-value' },
} satisfies SettingDefinitions;

declare module '../../kernel/config/definitions' {
  interface Config extends ValuesOf<typeof SETTINGS> {}
}

const type: ValueType<SortedSet> = { name: 'zset', rdb: sortedSetRdb, plain: plainSortedSet };

export const sortedSets: Module = {
  name: 'sorted-set',
  commands: sortedSetCommands,
  types: [type],
  settings: SETTINGS,
};
