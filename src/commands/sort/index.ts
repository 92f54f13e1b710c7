import type { CommandDefinition } from '../define';

export const sortCommands: CommandDefinition[] = [];
