import type { CommandDefinition } from '../define';

export const listCommands: CommandDefinition[] = [];
