import type { Module } from '../../kernel/module';
import { sortCommands } from './sort';

export const sort: Module = { name: 'sort', group: 'generic', commands: sortCommands };
