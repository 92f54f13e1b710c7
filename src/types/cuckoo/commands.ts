import type { Client } from '../../kernel/client';
import type { Handler } from '../../kernel/commands/define';
import { error, wrongArity } from '../../kernel/commands/errors';
import {
  atLeast,
  editing,
  editor,
  exactly,
  facts,
  indexOfWord,
  moduleCommands,
} from '../../kernel/commands/module-commands';
import type { Database } from '../../kernel/database';
import { toBuffer } from '../../protocol/bytes';
import { OK, ReplyError, type Bytes, type Reply } from '../../protocol/reply';
import { wholeNumber, within } from '../sketch-common/numbers';
import { dumpChunk, loadChunk, readHeader } from './chunks';
import { CuckooFilter } from './filter';
import { createFilter, defaultOptions, MAX_CAPACITY, rangesOf, type CuckooOptions } from './settings';

/** What came of adding one item: it is new, it was there, or the filter is full. */
type Outcome = 1 | 0 | -1;

function existing(filter: CuckooFilter | undefined): CuckooFilter {
  if (!filter) throw error('not found');
  return filter;
}

/** A key of another type holds no item, and is no error. */
function filterAt(db: Database, key: Bytes): CuckooFilter | undefined {
  const value = db.readAny(key);
  return value instanceof CuckooFilter ? value : undefined;
}

function checkCapacity({ capacity, bucketSize }: CuckooOptions, least: string): void {
  if (capacity >= 2 * bucketSize && capacity <= MAX_CAPACITY) return;
  throw new ReplyError(`Capacity must be in the range [${least}, ${MAX_CAPACITY}]`);
}

const reserve: Handler = ({ db, server }, args) => {
  const options = { ...defaultOptions(server.config), capacity: wholeNumber(args[2], 'Bad capacity') };
  for (const name of ['maxIterations', 'bucketSize', 'expansion'] as const) {
    const word = name.toUpperCase();
    const at = indexOfWord(args, name.toLowerCase());
    if (at < 0) continue;
    const [least, most] = rangesOf(server.config)[name];
    options[name] = within(wholeNumber(args[at + 1] ?? '', `Couldn't parse ${word}`), least, most, `${word}: value`);
  }
  checkCapacity(options, '2 * BUCKETSIZE');
  return editing(db, args[1], () => {
    if (db.find(args[1], CuckooFilter)) throw error('item exists');
    db.put(args[1], createFilter(options));
    return OK;
  });
};

/** Without options, a filter that does not exist is an error. */
function addAll(
  { db, server }: Client,
  key: Bytes,
  items: Bytes[],
  onlyNew: boolean,
  options?: CuckooOptions,
): Outcome[] {
  return editing(db, key, () => {
    const filter = existing(db.find(key, CuckooFilter) ?? (options && db.put(key, createFilter(options))));
    if (filter.tables.length >= server.config['cf-max-expansions']) throw new ReplyError('Maximum expansions reached');
    return items.map((item) => (onlyNew && filter.has(item) ? 0 : filter.add(item) ? 1 : -1));
  });
}

const add =
  (onlyNew: boolean): Handler =>
  (client, [, key, item]) => {
    const [outcome] = addAll(client, key, [item], onlyNew, defaultOptions(client.server.config));
    if (outcome < 0) throw new ReplyError('Filter is full');
    return outcome === 1;
  };

/** Irregular: an option is known by its first letter alone. */
function insert(client: Client, args: Bytes[], onlyNew: boolean): Reply {
  const options = defaultOptions(client.server.config);
  let mayCreate = true;
  for (let at = 2; at < args.length; at++) {
    const initial = args[at].charAt(0).toLowerCase();
    if (initial === 'n') mayCreate = false;
    else if (initial !== 'i' && initial !== 'c') throw new ReplyError('Unknown argument received');
    else if (++at === args.length) break;
    if (initial === 'c') {
      options.capacity = wholeNumber(args[at], 'Bad capacity');
      checkCapacity(options, 'cf-bucket-size * 2');
    } else if (initial === 'i') {
      const outcomes = addAll(client, args[1], args.slice(at), onlyNew, mayCreate ? options : undefined);
      return onlyNew || client.protocol === 2 ? outcomes : outcomes.map((outcome) => outcome === 1);
    }
  }
  throw wrongArity(args[0].toLowerCase());
}

function lookUp({ db }: Client, args: Bytes[]): boolean[] {
  const filter = filterAt(db, args[1]);
  return args.slice(2).map((item) => filter?.has(item) ?? false);
}

const remove: Handler = ({ db }, [, key, item]) => {
  const filter = db.findAny(key);
  if (!(filter instanceof CuckooFilter)) throw new ReplyError('Not found');
  return filter.delete(item);
};

const compact: Handler = ({ db }, [, key]) => {
  const filter = db.findAny(key);
  if (!(filter instanceof CuckooFilter)) throw new ReplyError('Cuckoo filter was not found');
  filter.compact(true);
  return OK;
};

const info: Handler = ({ db }, [, key]) => {
  const filter = existing(db.read(key, CuckooFilter));
  return facts({
    Size: filter.memoryUsage(),
    'Number of buckets': filter.shape.bucketCount,
    'Number of filters': filter.tables.length,
    'Number of items inserted': filter.count,
    'Number of items deleted': filter.deletions,
    'Bucket size': filter.shape.bucketSize,
    'Expansion rate': filter.shape.expansion,
    'Max iterations': filter.shape.maxIterations,
  });
};

const debug: Handler = ({ db }, [, key]) => {
  const { shape, count, deletions, tables } = existing(db.read(key, CuckooFilter));
  return (
    `bktsize:${shape.bucketSize} buckets:${shape.bucketCount} items:${count} deletes:${deletions} ` +
    `filters:${tables.length} max_iterations:${shape.maxIterations} expansion:${shape.expansion}`
  );
};

const scanDump: Handler = ({ db }, [, key, from]) => {
  const position = wholeNumber(from, 'Invalid position', 0);
  return dumpChunk(existing(db.read(key, CuckooFilter)), position);
};

const load: Handler = ({ db }, [, key, to, chunk]) => {
  const position = wholeNumber(to, 'Invalid position');
  if (position === 0) throw new ReplyError('Invalid position');
  const filter = db.find(key, CuckooFilter);
  if (position !== 1) loadChunk(existing(filter), position, chunk);
  else if (filter) throw error('item exists');
  else db.put(key, readHeader(toBuffer(chunk)));
  return OK;
};

const WRITE = ['write', 'denyoom'] as const;
const READ = ['readonly', 'fast'] as const;

export const commands = moduleCommands('cuckoo', [
  { name: 'cf.reserve', takes: (count) => count >= 3 && count % 2 === 1, flags: WRITE, isFast: true, run: reserve },
  { name: 'cf.add', takes: exactly(3), flags: WRITE, run: add(false) },
  { name: 'cf.addnx', takes: exactly(3), flags: WRITE, run: add(true) },
  { name: 'cf.insert', takes: atLeast(4), flags: WRITE, run: (client, args) => insert(client, args, false) },
  { name: 'cf.insertnx', takes: atLeast(4), flags: WRITE, run: (client, args) => insert(client, args, true) },
  { name: 'cf.del', takes: exactly(3), flags: ['write', 'fast'], run: editor(remove) },
  { name: 'cf.compact', takes: exactly(2), flags: READ, run: editor(compact) },
  { name: 'cf.exists', takes: exactly(3), flags: READ, run: (client, args) => lookUp(client, args)[0] },
  { name: 'cf.mexists', takes: atLeast(3), flags: READ, run: lookUp },
  {
    name: 'cf.count',
    takes: exactly(3),
    flags: READ,
    run: ({ db }, args) => filterAt(db, args[1])?.countOf(args[2]) ?? 0,
  },
  { name: 'cf.info', takes: exactly(2), flags: READ, isFast: true, run: info },
  { name: 'cf.debug', takes: exactly(2), flags: READ, run: debug },
  { name: 'cf.scandump', takes: exactly(3), flags: READ, run: scanDump },
  { name: 'cf.loadchunk', takes: exactly(4), flags: WRITE, run: editor(load) },
]);
