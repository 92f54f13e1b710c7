import type { SettingDefinitions } from '../../kernel/config/definitions';
import { memory } from '../../kernel/config/kinds';
import type { Module } from '../../kernel/module';
import { hyperLogLogCommands } from './commands';

const SETTINGS = {
  'hll-sparse-max-bytes': { kind: memory(), initial: 3000 },
} satisfies SettingDefinitions;

declare module '../../kernel/config/definitions' {
  interface Config extends ValuesOf<typeof SETTINGS> {}
}

export default { name: 'hyperloglog', commands: hyperLogLogCommands, settings: SETTINGS } satisfies Module;
