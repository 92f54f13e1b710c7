/** The settings that take effect, under Redis's names and with its defaults. */
export const DEFAULT_CONFIG = {
  'hash-max-listpack-entries': 512,
  'hash-max-listpack-value': 64,
  'hll-sparse-max-bytes': 3000,
  'list-max-listpack-size': -2,
  'notify-keyspace-events': '',
  'proto-max-bulk-len': 512 * 1024 * 1024,
  'set-max-intset-entries': 512,
  'set-max-listpack-entries': 128,
  'set-max-listpack-value': 64,
  'stream-node-max-bytes': 4096,
  'stream-node-max-entries': 100,
  'zset-max-listpack-entries': 128,
  'zset-max-listpack-value': 64,
};

export type Config = typeof DEFAULT_CONFIG;
