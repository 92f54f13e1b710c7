import type { SettingDefinitions } from '../../kernel/config/definitions';
import { memory, whole } from '../../kernel/config/kinds';
import type { Module } from '../../kernel/module';
import type { ValueType } from '../../kernel/value-types';
import { FIRST_VERSION_WITH } from '../../rdb/format';
import { hashCommands } from './commands';
import { expireFields } from './expiry';
import type { Hash } from './hash';
import { plainHash } from './plain';
import { hashRdb } from './rdb';

const SETTINGS = {
  'hash-max-listpack-entries': { kind: whole(), initial: 512, alias: 'hash-max-ziplist-entries' },
  'hash-max-listpack-value': { kind: memory(), initial: 64, alias: 'hash-max-ziplist-value' },
} satisfies SettingDefinitions;

declare module '../../kernel/config/definitions' {
  interface Config extends ValuesOf<typeof SETTINGS> {}
}

const type: ValueType<Hash> = {
  name: 'hash',
  rdb: hashRdb,
  plain: plainHash,
  expireElements: expireFields,
  tooNew: ({ expiries }, rdbVersion) =>
    rdbVersion < FIRST_VERSION_WITH.expiringFields && expiries?.size
      ? 'a hash with fields that expire, which needs Redis 7.4'
      : undefined,
};

export const hashes: Module = { name: 'hash', commands: hashCommands, types: [type], settings: SETTINGS };
