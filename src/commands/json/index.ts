import type { CommandDefinition } from '../define';

export const jsonCommands: CommandDefinition[] = [];
