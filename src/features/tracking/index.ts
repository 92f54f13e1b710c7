import type { SettingDefinitions } from '../../kernel/config/definitions';
import { whole } from '../../kernel/config/kinds';
import type { Module } from '../../kernel/module';
import { Tracking } from './tracking';

const SETTINGS = {
  'tracking-table-max-keys': { kind: whole(), initial: 1000000 },
} satisfies SettingDefinitions;

declare module '../../kernel/config/definitions' {
  interface Config extends ValuesOf<typeof SETTINGS> {}
}

export const tracking: Module = { name: 'tracking', settings: SETTINGS, attach: (server) => new Tracking(server) };
