import type { CommandDefinition } from '../define';

export const clusterCommands: CommandDefinition[] = [];
