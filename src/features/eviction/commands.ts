import { double, verbatim, type Bytes, type Reply } from '../../protocol/reply';
import type { Client } from '../../kernel/client';
import { bytesOfKey, STARTUP_BYTES } from './estimate';
import { integer } from '../../kernel/commands/arguments';
import { syntaxError } from '../../kernel/commands/errors';
import { declareOptions, value } from '../../kernel/commands/options';
import { memoryFigures } from '../info/memory';
import { record } from '../../kernel/commands/record';

const USAGE_OPTIONS = declareOptions({
  samples: value((arg) => {
    if (integer(arg) < 0) throw syntaxError();
  }),
});

export function usage(client: Client, args: Bytes[]): Reply {
  USAGE_OPTIONS.parse(client, args, 3);
  const value = client.db.peek(args[2]);
  return value === undefined ? null : bytesOfKey(args[2], value);
}

export function stats({ server }: Client): Reply {
  const { used, peak, dataset } = memoryFigures(server);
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

export function doctor({ server }: Client): Reply {
  const { used } = memoryFigures(server);
  return verbatim(`Redis would use about ${used} bytes. redis-double has no allocator to examine.\n`);
}
