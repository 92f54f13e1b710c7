import { Command, type CommandDefinition } from '../state/command';
import { tableOf } from './lookup';
import { stringCommands } from './strings';
import { keyCommands } from './keys';
import { hashCommands } from './hashes';
import { listCommands } from './lists';
import { setCommands } from './sets';
import { sortedSetCommands } from './sorted-sets';
import { sortCommands } from './sort';
import { geoCommands } from './geo';
import { streamCommands } from './streams';
import { bitmapCommands } from './bitmaps';
import { hyperLogLogCommands } from './hyperloglog';
import { scriptingCommands } from './scripting';
import { connectionCommands } from './connection';
import { adminCommands } from './admin';
import { persistenceCommands } from './persistence';
import { clusterCommands } from './cluster';
import { jsonCommands } from './json';
import { bloomCommands } from './bloom';
import { pubsubCommands } from './pubsub';
import { transactionCommands } from './transactions';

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
