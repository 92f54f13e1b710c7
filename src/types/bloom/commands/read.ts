import { parseInt64 } from '../../../data/integer';
import { formatGeneral } from '../../../data/printf';
import type { Client } from '../../../kernel/client';
import { keyword } from '../../../kernel/commands/arguments';
import type { Handler } from '../../../kernel/commands/define';
import { error, wrongArity } from '../../../kernel/commands/errors';
import { map, ReplyError, status, type Bytes } from '../../../protocol/reply';
import { dumpChunk } from '../chunks';
import { BloomFilter } from '../filter';

function existingFilter(client: Client, key: Bytes): BloomFilter {
  const filter = client.db.read(key, BloomFilter);
  if (!filter) throw error('not found');
  return filter;
}

/** A key of another type holds no item, and is no error. */
function lookUp(client: Client, args: Bytes[]): boolean[] {
  const filter = client.db.readAny(args[1]);
  return args.slice(2).map((item) => filter instanceof BloomFilter && filter.has(item));
}

export const exists: Handler = (client, args) => lookUp(client, args)[0];

export const mexists: Handler = lookUp;

export const card: Handler = (client, args) => client.db.read(args[1], BloomFilter)?.count ?? 0;

export const info: Handler = (client, args) => {
  if (args.length > 3) throw wrongArity('bf.info');
  const filter = existingFilter(client, args[1]);
  const facts = [
    { option: 'capacity', label: 'Capacity', value: filter.capacity },
    { option: 'size', label: 'Size', value: filter.memoryUsage() },
    { option: 'filters', label: 'Number of filters', value: filter.layers.length },
    { option: 'items', label: 'Number of items inserted', value: filter.count },
    { option: 'expansion', label: 'Expansion rate', value: filter.expansion || null },
  ].filter(({ option }) => args.length === 2 || option === keyword(args[2]));
  if (facts.length === 0) throw new ReplyError('Invalid information value');
  if (args.length === 3 && client.protocol === 2) return [facts[0].value];
  return map(facts.flatMap(({ label, value }) => [status(label), value]));
};

export const debug: Handler = (client, args) => {
  const filter = existingFilter(client, args[1]);
  const layers = filter.layers.map(
    ({ bits, hashCount, capacity, count, errorRate }) =>
      `bytes:${bits.length} bits:${bits.length * 8} hashes:${hashCount} hashwidth:64 capacity:${capacity} size:${count} ` +
      `ratio:${formatGeneral(errorRate, 6)}`,
  );
  return [`size:${filter.count}`, ...layers];
};

export const scandump: Handler = (client, args) => {
  const filter = existingFilter(client, args[1]);
  const iterator = parseInt64(args[2]);
  if (iterator === undefined) throw new ReplyError('Second argument must be numeric');
  return dumpChunk(filter, Number(iterator));
};
