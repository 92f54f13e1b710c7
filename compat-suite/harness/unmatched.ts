const STALE_KEY_PERMISSIONS = 'transactions are checked as they queue and as they run';
const FIXED_SIZE = 'MEMORY, TIME and DEBUG';
const KEY_NAMED_STREAMS = 'the keys of a read are found even if a name is STREAMS';

const SINCE_8_6 = {
  [STALE_KEY_PERMISSIONS]: 'its EXEC overlooks that a key was forbidden after MULTI',
  [KEY_NAMED_STREAMS]: 'it takes a group called STREAMS for the keyword',
  [FIXED_SIZE]: "the mock's MEMORY USAGE estimates what Redis 8.0 uses",
};

const SINCE_VALKEY_8_1 = {
  'an idle server ends a wait at its next tick':
    'it has two timers, and how far apart they tick varies from run to run',
};

/** By version, the scenarios in which the mock is meant to differ from the real server, and why. */
export const UNMATCHED: Record<string, Record<string, string> | undefined> = {
  'redis-8.6': {
    ...SINCE_8_6,
    'daily and weekly actives among ten million users': 'its BITCOUNT of a long string is wrong on Arm',
  },
  'redis-8.8': SINCE_8_6,
  'valkey-8.1': SINCE_VALKEY_8_1,
  'valkey-9.0': SINCE_VALKEY_8_1,
  'valkey-9.1': SINCE_VALKEY_8_1,
};
