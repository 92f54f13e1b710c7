import type { SettingDefinitions } from '../../kernel/config/definitions';
import { count, text, yesOrNo } from '../../kernel/config/kinds';
import type { Module } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import { connectionCommands } from './commands';
import { IdleTimeout } from './idle';

const SETTINGS = {
  bind: { kind: text, initial: '* -::*' },
  'protected-mode': { kind: yesOrNo, initial: true },
  timeout: { kind: count, initial: 0, apply: (server: Server): void => server.get(IdleTimeout).update() },
} satisfies SettingDefinitions;

declare module '../../kernel/config/definitions' {
  interface Config extends ValuesOf<typeof SETTINGS> {}
}

export const connection: Module = {
  name: 'connection',
  commands: connectionCommands,
  settings: SETTINGS,
  attach: (server) => new IdleTimeout(server),
};
