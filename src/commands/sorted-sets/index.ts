import type { CommandDefinition } from '../define';

export const sortedSetCommands: CommandDefinition[] = [];
