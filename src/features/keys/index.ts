import type { CommandDefinition } from '../../kernel/commands/define';
import type { Module } from '../../kernel/module';
import { basicCommands } from './basics';
import { databaseCommands } from './databases';
import { expireCommands } from './expire';
import { listingCommands } from './listing';
import { moveCommands } from './move';
import { objectCommand } from './object';

const commands: CommandDefinition[] = [
  ...basicCommands,
  ...databaseCommands,
  ...expireCommands,
  ...listingCommands,
  ...moveCommands,
  objectCommand,
];

export const keys: Module = { name: 'keys', group: 'generic', commands };
