import { unsupported } from '../../kernel/commands/define';
import type { Module } from '../../kernel/module';
import { Catalog } from './catalog';
import { configure } from './commands/config';
import { declare, GROWS, READS, WRITES } from './commands/declare';
import { indexCommands } from './commands/indexes';
import { queryCommands } from './commands/queries';
import { suggestionCommands } from './commands/suggest';
import { wordCommands } from './commands/words';
import { DICTIONARIES, INDEXES } from './rdb';
import { SETTINGS } from './settings';
import { suggestionsType } from './suggestions/type';

const retired = Object.entries({ add: GROWS, del: WRITES, get: READS, mget: READS }).map(([name, flags]) =>
  unsupported(
    declare(name, { flags, acl: [flags === READS ? 'read' : 'write'], least: 1 }, () => null),
    'it is from RediSearch 1; write and read the hashes themselves',
  ),
);

export default {
  name: 'search',
  group: 'module',
  categories: ['search'],
  commands: [
    ...indexCommands,
    ...queryCommands,
    ...wordCommands,
    ...suggestionCommands,
    { ...declare('config', { flags: READS, acl: ['admin'], least: 3 }, configure), limitation: 'it has no HELP' },
    ...retired,
  ],
  types: [suggestionsType],
  settings: SETTINGS,
  keeps: [INDEXES.name, DICTIONARIES.name],
  attach: (server) => new Catalog(server),
} satisfies Module;
