import type { Module } from '../../kernel/module';
import type { ModuleForm } from '../../kernel/value-types';
import { damaged } from '../../rdb/codes';
import { asBuffer, readCounters } from '../sketch-common/bytes';
import { countsOf, sketchType } from '../sketch-common/type';
import { commands } from './commands';
import { CountMinSketch } from './sketch';

/** The size of a seeded sketch: that of `CMS.INITBYPROB key 0.001 0.01`. */
const SEEDED_SIZE = [2000, 7] as const;

const rdb: ModuleForm<CountMinSketch> = {
  name: 'CMSk-TYPE',
  version: 0,
  read(input) {
    const sketch = new CountMinSketch(input.unsigned(), input.unsigned());
    if (sketch.counters.length === 0) throw damaged('a count-min sketch has no counters');
    sketch.total = input.integer();
    sketch.counters = readCounters(input, sketch.counters.length);
    return sketch;
  },
  write(output, { width, depth, total, counters }) {
    for (const number of [width, depth, total]) output.unsigned(number);
    output.blob(asBuffer(counters));
  },
};

const type = sketchType('$countMin', rdb, (source) => {
  const sketch = new CountMinSketch(...SEEDED_SIZE);
  for (const [item, count] of countsOf(source)) sketch.add(item, count);
  return sketch;
});

export default { name: 'count-min', group: 'module', categories: ['cms'], commands, types: [type] } satisfies Module;
