import type { Module } from '../../kernel/module';
import { geoCommands } from './commands';

export const geo: Module = { name: 'geo', commands: geoCommands };
