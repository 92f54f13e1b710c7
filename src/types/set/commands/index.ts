import type { CommandDefinition } from '../../../kernel/commands/define';
import { algebraCommands } from './algebra';
import { memberCommands } from './members';
import { randomCommands } from './random';

export const setCommands: CommandDefinition[] = [...memberCommands, ...randomCommands, ...algebraCommands];
