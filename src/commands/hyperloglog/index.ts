import type { CommandDefinition } from '../define';
import { debugCommands } from './debug';
import { sketchCommands } from './sketches';

export const hyperLogLogCommands: CommandDefinition[] = [...sketchCommands, ...debugCommands];
