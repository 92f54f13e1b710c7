import type { CommandDefinition } from '../../../kernel/commands/define';
import { expireCommands } from './expire';
import { combinedCommands } from './get-and-set';
import { readCommands } from './read';
import { writeCommands } from './write';

export const hashCommands: CommandDefinition[] = [
  ...readCommands,
  ...writeCommands,
  ...expireCommands,
  ...combinedCommands,
];
