import type { CommandDefinition } from '../../kernel/commands/define';
import { databaseCommands } from './databases';
import { expireCommands } from './expire';
import { basicCommands } from './basics';
import { listingCommands } from './listing';
import { moveCommands } from './move';
import { objectCommand } from './object';

export const keyCommands: CommandDefinition[] = [
  ...basicCommands,
  ...databaseCommands,
  ...expireCommands,
  ...listingCommands,
  ...moveCommands,
  objectCommand,
];
