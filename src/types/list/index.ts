import { INT32_MAX } from '../../data/integer';
import { scalarToBytes, scalarToPlain } from '../../data/plain/text';
import type { SettingDefinitions } from '../../kernel/config/definitions';
import { whole } from '../../kernel/config/kinds';
import type { Module } from '../../kernel/module';
import type { ValueType } from '../../kernel/value-types';
import { listCommands } from './commands';
import { List } from './list';
import { listRdb } from './rdb';

const SETTINGS = {
  'list-max-listpack-size': { kind: whole(-INT32_MAX - 1, INT32_MAX), initial: -2, alias: 'list-max-ziplist-size' },
} satisfies SettingDefinitions;

declare module '../../kernel/config/definitions' {
  interface Config extends ValuesOf<typeof SETTINGS> {}
}

const type: ValueType<List> = {
  name: 'list',
  rdb: listRdb,
  plain: {
    accepts: Array.isArray,
    from: (source, { config }) => List.from(Array.from(source as unknown[], scalarToBytes), config),
    to: (list) => list.slice().map(scalarToPlain),
  },
};

export const lists: Module = { name: 'list', commands: listCommands, types: [type], settings: SETTINGS };
