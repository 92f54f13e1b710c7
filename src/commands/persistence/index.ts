import type { CommandDefinition } from '../define';

export const persistenceCommands: CommandDefinition[] = [];
