import type { Module } from '../../kernel/module';
import { bitmapCommands } from './commands';

export default { name: 'bitmap', commands: bitmapCommands } satisfies Module;
