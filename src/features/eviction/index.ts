import { UINT64_MAX } from '../../data/integer';
import type { SettingDefinitions } from '../../kernel/config/definitions';
import { memory, choice, count, whole } from '../../kernel/config/kinds';
import type { Module } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import { memoryCommand } from './commands';
import { Memory } from './memory';

const apply = (server: Server): void => server.get(Memory).update();

const SETTINGS = {
  'lfu-decay-time': { kind: count, initial: 1 },
  'lfu-log-factor': { kind: count, initial: 10 },
  maxmemory: { kind: memory(0, UINT64_MAX), initial: 0, apply },
  'maxmemory-policy': {
    kind: choice(
      'volatile-lru volatile-lfu volatile-random volatile-ttl allkeys-lru allkeys-lfu allkeys-random noeviction',
    ),
    initial: 'noeviction',
    apply,
  },
  'maxmemory-samples': { kind: whole(1, 64), initial: 5 },
} satisfies SettingDefinitions;

declare module '../../kernel/config/definitions' {
  interface Config extends ValuesOf<typeof SETTINGS> {}
}

export const eviction: Module = {
  name: 'eviction',
  group: 'server',
  commands: [memoryCommand],
  settings: SETTINGS,
  attach: (server) => new Memory(server),
};
