import type { Module } from '../../kernel/module';
import { bitmapCommands } from './commands';

export const bitmaps: Module = { name: 'bitmap', commands: bitmapCommands };
