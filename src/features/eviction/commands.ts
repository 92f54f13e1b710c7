import type { Client } from '../../kernel/client';
import { integer } from '../../kernel/commands/arguments';
import { container } from '../../kernel/commands/define';
import { syntaxError } from '../../kernel/commands/errors';
import { key } from '../../kernel/commands/key-specs';
import { declareOptions, value } from '../../kernel/commands/options';
import { record } from '../../kernel/commands/record';
import { double, OK, verbatim, type Bytes, type Reply } from '../../protocol/reply';
import { bytesOfKey, STARTUP_BYTES } from './estimate';
import { Memory } from './memory';

const USAGE_OPTIONS = declareOptions({
  samples: value((arg) => {
    if (integer(arg) < 0) throw syntaxError();
  }),
});

function usage(client: Client, args: Bytes[]): Reply {
  USAGE_OPTIONS.parse(client, args, 3);
  const value = client.db.peek(args[2]);
  return value === undefined ? null : bytesOfKey(args[2], value);
}

function stats({ server }: Client): Reply {
  const { used, peak, dataset } = server.get(Memory).figures();
  const databases = server.databases.filter((db) => db.size > 0);
  const keys = databases.reduce((count, db) => count + db.size, 0);
  const tables = record({ 'overhead.hashtable.main': 0, 'overhead.hashtable.expires': 0 });
  return record({
    'peak.allocated': peak,
    'total.allocated': used,
    'startup.allocated': STARTUP_BYTES,
    'replication.backlog': 0,
    'replica.fullsync.buffer': 0,
    'clients.slaves': 0,
    'clients.normal': 0,
    'cluster.links': 0,
    'aof.buffer': 0,
    'lua.caches': 0,
    'functions.caches': 0,
    'script.VMs': 0,
    ...Object.fromEntries(databases.map((db) => [`db.${db.id}`, tables])),
    'overhead.db.hashtable.lut': 0,
    'overhead.db.hashtable.rehashing': 0,
    'overhead.total': STARTUP_BYTES,
    'db.dict.rehashing.count': 0,
    'keys.count': keys,
    'keys.bytes-per-key': keys === 0 ? 0 : Math.floor(dataset / keys),
    'dataset.bytes': dataset,
    'dataset.percentage': double(keys === 0 ? 0 : 100),
    'peak.percentage': double((100 * used) / peak),
    'allocator.allocated': used,
    'allocator.active': used,
    'allocator.resident': used,
    'allocator.muzzy': 0,
    'allocator-fragmentation.ratio': double(1),
    'allocator-fragmentation.bytes': 0,
    'allocator-rss.ratio': double(1),
    'allocator-rss.bytes': 0,
    'rss-overhead.ratio': double(1),
    'rss-overhead.bytes': 0,
    fragmentation: double(1),
    'fragmentation.bytes': 0,
  });
}

function doctor({ server }: Client): Reply {
  const { used } = server.get(Memory).figures();
  return verbatim(`Redis would use about ${used} bytes. redis-double has no allocator to examine.\n`);
}

const memoryReport = {
  arity: 2,
  flags: [],
  tips: ['nondeterministic_output', 'request_policy:all_shards', 'response_policy:special'],
};

export const memoryCommand = container(
  'memory',
  [],
  [
    {
      name: 'usage',
      arity: -3,
      flags: ['readonly'],
      keys: [key(2, ['RO'])],
      limitation: 'an estimate',
      run: usage,
    },
    { name: 'stats', ...memoryReport, limitation: 'an estimate', run: stats },
    { name: 'doctor', ...memoryReport, run: doctor },
    { name: 'malloc-stats', ...memoryReport, run: () => verbatim('Stats not supported for the current allocator') },
    {
      name: 'purge',
      arity: 2,
      flags: [],
      tips: ['request_policy:all_shards', 'response_policy:all_succeeded'],
      run: () => OK,
    },
  ],
);
