import type { CommandDefinition } from '../define';
import { counterCommands } from './counters';
import { getCommands } from './get';
import { lcsCommand } from './lcs';
import { rangeCommands } from './ranges';
import { setCommands } from './set';

export const stringCommands: CommandDefinition[] = [
  ...getCommands,
  ...setCommands,
  ...counterCommands,
  ...rangeCommands,
  lcsCommand,
];
