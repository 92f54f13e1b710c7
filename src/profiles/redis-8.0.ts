import { acl } from '../features/acl';
import { admin } from '../features/admin';
import { cluster } from '../features/cluster';
import { config } from '../features/config';
import { connection } from '../features/connection';
import { debug } from '../features/debug';
import { eviction } from '../features/eviction';
import { info } from '../features/info';
import { keys } from '../features/keys';
import { monitor } from '../features/monitor';
import { notifications } from '../features/notifications';
import { pause } from '../features/pause';
import { persistence } from '../features/persistence';
import { pubsub } from '../features/pubsub';
import { replication } from '../features/replication';
import { slowlog } from '../features/slowlog';
import { tracking } from '../features/tracking';
import { transactions } from '../features/transactions';
import type { Profile } from '../kernel/module';
import { hashes } from '../types/hash';
import { lists } from '../types/list';
import { sets } from '../types/set';
import { sortedSets } from '../types/sorted-set';
import { strings } from '../types/string';
import { HEAVY_MODULES, HEAVY_TYPES } from './heavy';

const TYPES = [strings, hashes, lists, sets, sortedSets];

/** In this order, a key's event comes before its invalidation, and a failed save is reported before missing replicas. */
const FEATURES = [
  keys,
  acl,
  connection,
  pubsub,
  notifications,
  tracking,
  transactions,
  monitor,
  pause,
  eviction,
  slowlog,
  persistence,
  replication,
  cluster,
  info,
  config,
  admin,
  debug,
];

/** Redis's modules: the name that the `modules` option takes, and the one in MODULE LIST. */
export const REDIS_MODULES: Readonly<Record<string, string>> = {
  json: 'ReJSON',
  bloom: 'bf',
  timeseries: 'timeseries',
  search: 'search',
  vectorset: 'vectorset',
};

export const REDIS_8_0: Profile = {
  name: 'redis-8.0',
  version: '8.0.2',
  rdbVersion: 12,
  categories: `keyspace read write set sortedset list hash string bitmap hyperloglog geo stream pubsub admin fast slow
    blocking dangerous connection transaction scripting`.split(/\s+/),
  bundled: Object.keys(REDIS_MODULES),
  modules: [...TYPES, ...HEAVY_TYPES, ...FEATURES, ...HEAVY_MODULES],
};
