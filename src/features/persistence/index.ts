import type { CommandDefinition } from '../../kernel/commands/define';
import { dumpCommands } from './dump';
import { migrateCommand } from './migrate';
import { saveCommands } from './save';
import { shutdownCommand } from './shutdown';

export const persistenceCommands: CommandDefinition[] = [
  ...dumpCommands,
  migrateCommand,
  ...saveCommands,
  shutdownCommand,
];
