import type { Bytes } from '../protocol/reply';
import { Command, type CommandDefinition, type CommandTable } from '../state/command';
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

const commands = new Map<Bytes, Command>();
for (const [family, definitions] of Object.entries(FAMILIES)) {
  for (const definition of definitions) commands.set(definition.name, new Command(definition, family));
}

/** Spares the usual spellings a change of case on each call. */
const upperCase = new Map<Bytes, Command>();

function topLevel(name: Bytes): Command | undefined {
  let command = commands.get(name) ?? upperCase.get(name);
  if (command) return command;
  command = commands.get(name.toLowerCase());
  if (command) upperCase.set(command.name.toUpperCase(), command);
  return command;
}

export const commandTable: CommandTable = {
  find(args) {
    const command = topLevel(args[0]);
    return command?.subcommands && args.length > 1 ? command.subcommands.get(args[1].toLowerCase()) : command;
  },
  named(name) {
    const words = name.split('|', 3);
    if (words.length === 1) return topLevel(name);
    return words.length === 2 ? topLevel(words[0])?.subcommands?.get(words[1].toLowerCase()) : undefined;
  },
  all: () => [...commands.values()],
};
