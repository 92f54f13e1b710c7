import type { CommandDefinition } from '../define';

export const geoCommands: CommandDefinition[] = [];
