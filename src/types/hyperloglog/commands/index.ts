import type { CommandDefinition } from '../../../kernel/commands/define';
import { debugCommands } from './debug';
import { sketchCommands } from './sketches';

export const hyperLogLogCommands: CommandDefinition[] = [...sketchCommands, ...debugCommands];
