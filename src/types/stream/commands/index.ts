import type { CommandDefinition } from '../../../kernel/commands/define';
import { claimCommands } from './claims';
import { entryCommands } from './entries';
import { xgroup } from './groups';
import { xinfo } from './info';
import { pendingCommands } from './pending';
import { readCommands } from './reads';

export const streamCommands: CommandDefinition[] = [
  ...entryCommands,
  ...readCommands,
  ...pendingCommands,
  ...claimCommands,
  xgroup,
  xinfo,
];
