import type { CommandDefinition } from '../define';

export const scriptingCommands: CommandDefinition[] = [];
