import type { CommandDefinition } from '../define';

export const adminCommands: CommandDefinition[] = [];
