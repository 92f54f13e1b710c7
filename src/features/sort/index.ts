import type { Module } from '../../kernel/module';
import { sortCommands } from './sort';

export default { name: 'sort', group: 'generic', commands: sortCommands } satisfies Module;
