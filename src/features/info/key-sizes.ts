import { typeOf, type Value } from '../../data/value';
import type { Keyspace } from '../../kernel/keyspace';
import type { InfoFields } from '../../kernel/module';
import type { Server } from '../../kernel/server';

/** Counting walks every key, which the INFO that clients send on connecting must not do for a large database. */
const MAX_KEYS_UNASKED = 1000;
const SUFFIXES = ['', 'K', 'M', 'G'];

const NAMES = {
  string: 'strings_sizes',
  list: 'lists_items',
  set: 'sets_items',
  zset: 'zsets_items',
  hash: 'hashes_items',
};

function lengthOf(value: Value): number {
  const { size, length } = value as { size?: number; length?: number };
  return size ?? length ?? 0;
}

/** By type, how many values there are whose length has each number of bits. */
function countSizes({ values }: Keyspace): Record<string, number[] | undefined> {
  const byType: Record<string, number[] | undefined> = {};
  values.forEach((value) => {
    const counts = (byType[typeOf(value)] ??= []);
    const bits = 32 - Math.clz32(lengthOf(value));
    counts[bits] = (counts[bits] ?? 0) + 1;
  });
  return byType;
}

const label = (power: number): string => (power < 0 ? '0' : `${2 ** (power % 10)}${SUFFIXES[Math.floor(power / 10)]}`);

export function keySizes({ databases }: Server, isAsked: boolean): InfoFields {
  const fields: InfoFields = {};
  for (const { id, size, keyspace } of databases) {
    if (size === 0 || (size > MAX_KEYS_UNASKED && !isAsked)) continue;
    const byType = countSizes(keyspace);
    for (const [type, name] of Object.entries(NAMES)) {
      const counts = byType[type]?.flatMap((count, bits) => `${label(bits - 1)}=${count}`);
      if (counts) fields[`db${id}_distrib_${name}`] = counts.join(',');
    }
  }
  return fields;
}
