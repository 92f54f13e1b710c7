import type { CommandDefinition } from '../define';

export const setCommands: CommandDefinition[] = [];
