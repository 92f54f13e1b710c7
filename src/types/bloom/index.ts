import { asRecord, scalarToBytes } from '../../data/plain/text';
import type { Module } from '../../kernel/module';
import type { PlainContext, ValueType } from '../../kernel/value-types';
import { toBuffer } from '../../protocol/bytes';
import { filterFromBytes, filterToBytes } from './chunks';
import { commands } from './commands';
import { BloomFilter } from './filter';
import { bloomRdb } from './rdb';
import { defaultOptions, settings } from './settings';

/** From a list of items, or from the bytes that a dump gives. */
function fromPlain(source: unknown, { config }: PlainContext): BloomFilter {
  const content = asRecord(source, '$bloom').$bloom;
  if (!Array.isArray(content)) return filterFromBytes(toBuffer(scalarToBytes(content)));
  const filter = BloomFilter.create(defaultOptions(config));
  for (const item of content) filter.add(scalarToBytes(item));
  return filter;
}

const type: ValueType<BloomFilter> = {
  name: bloomRdb.name,
  rdb: bloomRdb,
  refusesCopy: true,
  plain: { tags: ['$bloom'], from: fromPlain, to: (filter) => ({ $bloom: filterToBytes(filter) }) },
};

export default {
  name: 'bloom',
  group: 'module',
  categories: ['bloom'],
  commands,
  settings,
  types: [type],
} satisfies Module;
