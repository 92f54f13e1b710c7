import type { SettingDefinitions } from '../../kernel/config/definitions';
import { memory, count, type Kind } from '../../kernel/config/kinds';
import type { Module } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import { replicationCommands } from './commands';
import { Placement } from './topology';

const MIN_BACKLOG_BYTES = 16384;

const backlogSize: Kind = (value, present) => {
  const bytes = memory(1)(value, present);
  return Number(bytes) < MIN_BACKLOG_BYTES ? `${MIN_BACKLOG_BYTES}` : bytes;
};

const apply = (server: Server): void => server.get(Placement).update();

const SETTINGS = {
  'min-replicas-max-lag': { kind: count, initial: 10, alias: 'min-slaves-max-lag', apply },
  'min-replicas-to-write': { kind: count, initial: 0, alias: 'min-slaves-to-write', apply },
  'repl-backlog-size': { kind: backlogSize, initial: 2 ** 20 },
} satisfies SettingDefinitions;

declare module '../../kernel/config/definitions' {
  interface Config extends ValuesOf<typeof SETTINGS> {}
}

export const replication: Module = {
  name: 'replication',
  group: 'server',
  commands: replicationCommands,
  settings: SETTINGS,
  attach: (server) => new Placement(server),
};
