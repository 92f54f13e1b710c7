import { Command, type CommandDefinition } from '../kernel/commands/command';
import { tableOf } from '../kernel/commands/table';
import { stringCommands } from '../types/string/commands';
import { keyCommands } from '../features/keys';
import { hashCommands } from '../types/hash/commands';
import { listCommands } from '../types/list/commands';
import { setCommands } from '../types/set/commands';
import { sortedSetCommands } from '../types/sorted-set/commands';
import { sortCommands } from '../features/sort/sort';
import { geoCommands } from '../types/geo/commands';
import { streamCommands } from '../types/stream/commands';
import { bitmapCommands } from '../types/bitmap/commands';
import { hyperLogLogCommands } from '../types/hyperloglog/commands';
import { scriptingCommands } from '../features/scripting';
import { connectionCommands } from '../features/connection/commands';
import { adminCommands } from '../features/admin';
import { persistenceCommands } from '../features/persistence';
import { clusterCommands } from '../features/cluster';
import { jsonCommands } from '../types/json/commands';
import { bloomCommands } from '../types/bloom/commands';
import { pubsubCommands } from '../features/pubsub/commands';
import { transactionCommands } from '../features/transactions/commands';

const FAMILIES: Record<string, CommandDefinition[]> = {
  strings: stringCommands,
  keys: keyCommands,
  hashes: hashCommands,
  lists: listCommands,
  sets: setCommands,
  'sorted-sets': sortedSetCommands,
  sort: sortCommands,
  geo: geoCommands,
  streams: streamCommands,
  bitmaps: bitmapCommands,
  hyperloglog: hyperLogLogCommands,
  scripting: scriptingCommands,
  connection: connectionCommands,
  admin: adminCommands,
  persistence: persistenceCommands,
  cluster: clusterCommands,
  json: jsonCommands,
  bloom: bloomCommands,
  pubsub: pubsubCommands,
  transactions: transactionCommands,
};

export const commandTable = tableOf(
  Object.entries(FAMILIES).flatMap(([family, definitions]) =>
    definitions.map((definition) => new Command(definition, family)),
  ),
);
