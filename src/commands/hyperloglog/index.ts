import type { CommandDefinition } from '../define';

export const hyperLogLogCommands: CommandDefinition[] = [];
