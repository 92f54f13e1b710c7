import type { CommandDefinition } from '../../../kernel/commands/define';
import { counterCommands } from './counters';
import { getCommands } from './get';
import { lcsCommand } from './lcs';
import { rangeCommands } from './ranges';
import { assignCommands } from './set';

export const stringCommands: CommandDefinition[] = [
  ...getCommands,
  ...assignCommands,
  ...counterCommands,
  ...rangeCommands,
  lcsCommand,
];
