import type { CommandDefinition } from '../../../kernel/commands/define';
import { editCommands } from './edit';
import { moveCommands } from './move';
import { popCommands } from './pop';
import { readCommands } from './read';

export const listCommands: CommandDefinition[] = [...editCommands, ...moveCommands, ...popCommands, ...readCommands];
