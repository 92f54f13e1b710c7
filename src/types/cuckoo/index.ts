import type { Module } from '../../kernel/module';
import type { ModuleForm } from '../../kernel/value-types';
import { asBuffer, readArray } from '../sketch-common/bytes';
import { itemsOf, sketchType } from '../sketch-common/type';
import { filterOf } from './chunks';
import { commands } from './commands';
import type { CuckooFilter } from './filter';
import { createFilter, defaultOptions, settings } from './settings';

const rdb: ModuleForm<CuckooFilter> = {
  name: 'MBbloomCF',
  version: 4,
  read(input) {
    const [tableCount, bucketCount] = [input.unsigned(), input.unsigned()];
    const [count, deletions] = [Number(input.integer()), input.unsigned()];
    const [bucketSize, maxIterations, expansion] = [input.unsigned(), input.unsigned(), input.unsigned()];
    const filter = filterOf({ bucketCount, bucketSize, maxIterations, expansion }, tableCount);
    for (const table of filter.tables) {
      input.unsigned(); // Its number of buckets, which follows from the shape.
      table.set(readArray(input, table.length));
    }
    return Object.assign(filter, { count, deletions });
  },
  write(output, { tables, count, deletions, shape: { bucketCount, bucketSize, maxIterations, expansion } }) {
    const header = [tables.length, bucketCount, count, deletions, bucketSize, maxIterations, expansion];
    for (const number of header) output.unsigned(number);
    for (const table of tables) {
      output.unsigned(table.length / bucketSize);
      output.blob(asBuffer(table));
    }
  },
};

const type = sketchType('$cuckoo', rdb, (source, config) => {
  const items = itemsOf(source);
  const options = defaultOptions(config);
  const filter = createFilter({ ...options, capacity: Math.max(options.capacity, 2 * items.length) });
  if (!items.every((item) => filter.add(item))) throw new Error('the filter is full');
  return filter;
});

export default {
  name: 'cuckoo',
  group: 'module',
  categories: ['cuckoo'],
  commands,
  settings,
  types: [type],
} satisfies Module;
