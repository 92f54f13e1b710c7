import type { CommandDefinition } from '../define';

export const connectionCommands: CommandDefinition[] = [];
