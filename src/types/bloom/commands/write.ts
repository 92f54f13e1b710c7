import type { Client } from '../../../kernel/client';
import { integer } from '../../../kernel/commands/arguments';
import type { Handler } from '../../../kernel/commands/define';
import { error } from '../../../kernel/commands/errors';
import { toBuffer } from '../../../protocol/bytes';
import { OK, ReplyError, type Bytes, type Reply } from '../../../protocol/reply';
import { loadChunk, readHeader } from '../chunks';
import { BLOOM_DEFAULTS, BloomFilter, type BloomOptions } from '../filter';
import { insertOptions, reserveOptions } from './options';

/** Redis 8.0 publishes no keyspace event for a write to a filter. */
function changed(client: Client, key: Bytes): void {
  client.db.changed(key);
}

/** One reply an item. The first item that finds no room gets an error, which ends the list. */
function addAll(client: Client, key: Bytes, items: Bytes[], options: BloomOptions | undefined): Reply[] {
  const filter = client.db.find(key, BloomFilter) ?? (options && client.db.put(key, BloomFilter.create(options)));
  if (!filter) throw error('not found');
  const replies: Reply[] = [];
  try {
    for (const item of items) replies.push(filter.add(item));
  } catch (problem) {
    if (!(problem instanceof ReplyError)) throw problem;
    replies.push(problem);
  }
  if (replies.includes(true)) changed(client, key);
  return replies;
}

export const reserve: Handler = (client, args) => {
  const options = reserveOptions(args);
  if (client.db.find(args[1], BloomFilter)) throw error('item exists');
  client.db.put(args[1], BloomFilter.create(options));
  changed(client, args[1]);
  return OK;
};

export const add: Handler = (client, args) => {
  const [reply] = addAll(client, args[1], [args[2]], BLOOM_DEFAULTS);
  if (reply instanceof ReplyError) throw reply;
  return reply;
};

export const madd: Handler = (client, args) => addAll(client, args[1], args.slice(2), BLOOM_DEFAULTS);

export const insert: Handler = (client, args) => {
  const { items, options } = insertOptions(client, args);
  return addAll(client, args[1], items, options);
};

export const loadchunk: Handler = (client, args) => {
  const iterator = integer(args[2], 'Second argument must be numeric');
  const filter = client.db.find(args[1], BloomFilter);
  if (filter) loadChunk(filter, iterator, args[3]);
  else if (iterator === 1) client.db.put(args[1], readHeader(toBuffer(args[3])));
  else throw error('not found');
  changed(client, args[1]);
  return OK;
};
