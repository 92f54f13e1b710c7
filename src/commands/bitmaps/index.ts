import type { CommandDefinition } from '../define';

export const bitmapCommands: CommandDefinition[] = [];
