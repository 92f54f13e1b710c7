import type { CommandDefinition } from '../define';

export const streamCommands: CommandDefinition[] = [];
