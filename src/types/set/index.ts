import { kindOf, scalarToBytes, scalarToPlain } from '../../data/plain/text';
import type { SettingDefinitions } from '../../kernel/config/definitions';
import { whole } from '../../kernel/config/kinds';
import type { Module } from '../../kernel/module';
import type { ValueType } from '../../kernel/value-types';
import { setCommands } from './commands';
import { setRdb } from './rdb';
import { MemberSet } from './set';

const SETTINGS = {
  'set-max-intset-entries': { kind: whole(), initial: 512 },
  'set-max-listpack-entries': { kind: whole(), initial: 128 },
  'set-max-listpack-value': { kind: whole(), initial: 64 },
} satisfies SettingDefinitions;

declare module '../../kernel/config/definitions' {
  interface Config extends ValuesOf<typeof SETTINGS> {}
}

const type: ValueType<MemberSet> = {
  name: 'set',
  rdb: setRdb,
  plain: {
    accepts: (source) => kindOf(source) === 'Set',
    from: (source, { config }) => MemberSet.from(Array.from(source as Set<unknown>, scalarToBytes), config),
    to: (members) => new Set(members.listStably().map(scalarToPlain)),
  },
};

export const sets: Module = { name: 'set', commands: setCommands, types: [type], settings: SETTINGS };
