import { asRecord, scalarToBytes } from '../../data/plain/text';
import type { Module } from '../../kernel/module';
import type { ValueType } from '../../kernel/value-types';
import { toBuffer } from '../../protocol/bytes';
import { filterFromBytes, filterToBytes } from './chunks';
import { bloomCommands } from './commands';
import { BLOOM_DEFAULTS, BloomFilter } from './filter';
import { bloomRdb } from './rdb';

/** From a list of items, or from the bytes that a dump gives. */
function fromPlain(source: unknown): BloomFilter {
  const content = asRecord(source, '$bloom').$bloom;
  if (!Array.isArray(content)) return filterFromBytes(toBuffer(scalarToBytes(content)));
  const filter = BloomFilter.create(BLOOM_DEFAULTS);
  for (const item of content) filter.add(scalarToBytes(item));
  return filter;
}

const type: ValueType<BloomFilter> = {
  name: bloomRdb.name,
  rdb: bloomRdb,
  plain: { tags: ['$bloom'], from: fromPlain, to: (filter) => ({ $bloom: filterToBytes(filter) }) },
};

export default {
  name: 'bloom',
  group: 'module',
  categories: ['bloom'],
  commands: bloomCommands,
  types: [type],
} satisfies Module;
