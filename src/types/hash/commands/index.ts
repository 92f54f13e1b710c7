import type { CommandDefinition } from '../../../kernel/commands/define';
import { expireCommands } from './expire';
import { combinedCommands } from './get-and-set';
import { readCommands } from './read';
import { writeCommands } from './write';

export const hashCommands: CommandDefinition[] = [
  ...readCommands,
  ...writeCommands,
  ...expireCommands.map((command) => ({ since: '7.4', ...command })),
  ...combinedCommands.map((command) => ({ since: '8.0', ...command })),
];
