import type { CommandDefinition } from '../define';

export const hashCommands: CommandDefinition[] = [];
