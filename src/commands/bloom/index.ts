import type { CommandDefinition } from '../define';

export const bloomCommands: CommandDefinition[] = [];
