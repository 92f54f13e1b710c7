import { formatGeneral } from '../../data/printf';
import type { Client } from '../../kernel/client';
import { integer } from '../../kernel/commands/arguments';
import type { Handler } from '../../kernel/commands/define';
import { error } from '../../kernel/commands/errors';
import {
  atLeast,
  between,
  editing,
  exactly,
  facts,
  isWord,
  moduleCommands,
} from '../../kernel/commands/module-commands';
import { toBuffer } from '../../protocol/bytes';
import { OK, ReplyError, type Bytes, type Reply } from '../../protocol/reply';
import { wholeNumber } from '../sketch-common/numbers';
import { dumpChunk, loadChunk, readHeader } from './chunks';
import { BloomFilter, type BloomOptions } from './filter';
import { insertOptions, reserveOptions } from './options';
import { defaultOptions } from './settings';

function existing(filter: BloomFilter | undefined): BloomFilter {
  if (!filter) throw error('not found');
  return filter;
}

const reserve: Handler = ({ db, server }, args) => {
  const options = reserveOptions(server.config, args);
  return editing(db, args[1], () => {
    if (db.find(args[1], BloomFilter)) throw error('item exists');
    db.put(args[1], BloomFilter.create(options));
    return OK;
  });
};

/** One reply an item. The first item that finds no room gets an error, which ends the list. */
function addAll({ db }: Client, key: Bytes, items: Bytes[], options: () => BloomOptions | undefined): Reply[] {
  return editing(db, key, () => {
    let filter = db.find(key, BloomFilter);
    const wanted = filter ? undefined : options();
    filter = wanted ? db.put(key, BloomFilter.create(wanted)) : existing(filter);
    const replies: Reply[] = [];
    try {
      for (const item of items) replies.push(filter.add(item));
    } catch (problem) {
      if (!(problem instanceof ReplyError)) throw problem;
      replies.push(problem);
    }
    return replies;
  });
}

const addMany = (client: Client, args: Bytes[]): Reply[] =>
  addAll(client, args[1], args.slice(2), () => defaultOptions(client.server.config));

const add: Handler = (client, args) => {
  const [reply] = addMany(client, args);
  if (reply instanceof ReplyError) throw reply;
  return reply;
};

const insert: Handler = (client, args) => {
  const { items, options } = insertOptions(client.server.config, args);
  return addAll(client, args[1], items, () => options);
};

/** A key of another type holds no item, and is no error. */
function lookUp({ db }: Client, args: Bytes[]): boolean[] {
  const filter = db.readAny(args[1]);
  return args.slice(2).map((item) => filter instanceof BloomFilter && filter.has(item));
}

const count: Handler = ({ db }, [, key]) => db.read(key, BloomFilter)?.count ?? 0;

const info: Handler = ({ db, protocol }, [, key, wanted]) => {
  const filter = existing(db.read(key, BloomFilter));
  const chosen = [
    { option: 'capacity', label: 'Capacity', value: filter.capacity },
    { option: 'size', label: 'Size', value: filter.memoryUsage() },
    { option: 'filters', label: 'Number of filters', value: filter.layers.length },
    { option: 'items', label: 'Number of items inserted', value: filter.count },
    { option: 'expansion', label: 'Expansion rate', value: filter.isFixed ? null : filter.expansion },
  ].filter(({ option }) => wanted === undefined || isWord(wanted, option));
  if (chosen.length === 0) throw new ReplyError('Invalid information value');
  if (wanted !== undefined && protocol === 2) return [chosen[0].value];
  return facts(Object.fromEntries(chosen.map(({ label, value }) => [label, value])));
};

const debug: Handler = ({ db }, [, key]) => {
  const filter = existing(db.read(key, BloomFilter));
  const layers = filter.layers.map(
    ({ bits, hashCount, capacity, count, errorRate }) =>
      `bytes:${bits.length} bits:${bits.length * 8} hashes:${hashCount} hashwidth:64 capacity:${capacity} size:${count} ` +
      `ratio:${formatGeneral(errorRate, 6)}`,
  );
  return [`size:${filter.count}`, ...layers];
};

const scanDump: Handler = ({ db }, [, key, iterator]) =>
  dumpChunk(existing(db.read(key, BloomFilter)), wholeNumber(iterator, 'Second argument must be numeric'));

const load: Handler = ({ db }, [, key, position, chunk]) => {
  const iterator = integer(position, 'Second argument must be numeric');
  return editing(db, key, () => {
    const filter = db.find(key, BloomFilter);
    if (filter || iterator !== 1) loadChunk(existing(filter), iterator, chunk);
    else db.put(key, readHeader(toBuffer(chunk)));
    return OK;
  });
};

const WRITE = ['write', 'denyoom'] as const;
const READ = ['readonly', 'fast'] as const;

export const commands = moduleCommands('bloom', [
  { name: 'bf.reserve', takes: between(4, 7), flags: WRITE, isFast: true, run: reserve },
  { name: 'bf.add', takes: exactly(3), flags: WRITE, run: add },
  { name: 'bf.madd', takes: atLeast(3), flags: WRITE, run: addMany },
  { name: 'bf.insert', takes: atLeast(4), flags: WRITE, run: insert },
  { name: 'bf.exists', takes: exactly(3), flags: READ, run: (client, args) => lookUp(client, args)[0] },
  { name: 'bf.mexists', takes: atLeast(3), flags: READ, run: lookUp },
  { name: 'bf.card', takes: exactly(2), flags: READ, isFast: true, run: count },
  { name: 'bf.info', takes: between(2, 3), flags: READ, isFast: true, run: info },
  { name: 'bf.debug', takes: exactly(2), flags: READ, run: debug },
  { name: 'bf.scandump', takes: exactly(3), flags: READ, run: scanDump },
  { name: 'bf.loadchunk', takes: exactly(4), flags: WRITE, run: load },
]);
