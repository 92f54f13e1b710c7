import type { Module } from '../../kernel/module';
import { geoCommands } from './commands';

export default { name: 'geo', commands: geoCommands } satisfies Module;
