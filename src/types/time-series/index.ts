import type { Module } from '../../kernel/module';
import { Catalog } from './catalog';
import { commands } from './commands';
import { plain } from './plain';
import { rdb } from './rdb';
import { settings } from './settings';

export default {
  name: 'time-series',
  group: 'module',
  categories: ['timeseries'],
  commands,
  settings,
  types: [{ name: rdb.name, rdb, plain }],
  attach: (server) => new Catalog(server),
} satisfies Module;
