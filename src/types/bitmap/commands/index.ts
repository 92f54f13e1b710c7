import type { CommandDefinition } from '../../../kernel/commands/define';
import { bitCommands } from './bits';
import { fieldCommands } from './fields';

export const bitmapCommands: CommandDefinition[] = [...bitCommands, ...fieldCommands];
