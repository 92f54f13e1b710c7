import type { CommandDefinition } from '../../../kernel/commands/define';
import { addCommands } from './add';
import { algebraCommands } from './algebra';
import { browseCommands } from './browse';
import { memberCommands } from './members';
import { popCommands } from './pop';
import { rangeCommands } from './ranges';

export const sortedSetCommands: CommandDefinition[] = [
  ...addCommands,
  ...memberCommands,
  ...rangeCommands,
  ...popCommands,
  ...algebraCommands,
  ...browseCommands,
];
