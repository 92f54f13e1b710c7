import { globMatches } from '../../data/glob';
import { parseInt64 } from '../../data/integer';
import type { TableOrder } from '../../data/table-order';
import type { Client } from '../../kernel/client';
import { keyword } from '../../kernel/commands/arguments';
import { badSubcommand, error } from '../../kernel/commands/errors';
import { declareOptions, flag, value } from '../../kernel/commands/options';
import { map, OK, set, status, type Bytes, type Reply } from '../../protocol/reply';
import { dumpLibraries, restoreLibraries } from '../../rdb/payload';
import { versionCheck } from '../persistence/payloads';
import { Catalog } from './catalog';
import type { ScriptFlags } from './flags';
import { libraryName, type Library } from './library-loader';
import { splitArguments } from './sandbox';
import { Scripts } from './scripts';

const ENGINE = 'LUA';
const PAYLOAD_FAULTS = {
  'bad-footer': 'DUMP payload version or checksum are wrong',
  'not-a-library': 'given type is not a function',
  damaged: 'Failed loading library payload',
};

export const flagsOfFunction = ({ server }: Client, name: Bytes): ScriptFlags =>
  server.get(Scripts).functions?.find(name)?.flags;

export function callFunction(client: Client, args: Bytes[]): Reply {
  const { catalog } = client.server.get(Scripts);
  const definition = catalog.find(args[1]);
  if (!definition) throw error('Function not found');
  const keyCount = parseInt64(args[2]);
  if (keyCount === undefined) throw error('Bad number of keys provided');
  return catalog.sandbox.run(client, definition, definition.callback, splitArguments(args, Number(keyCount)));
}

const LOAD_OPTIONS = declareOptions({ replace: flag() }, { unknown: (word) => error(`Unknown option given: ${word}`) });

export function loadFunctions(client: Client, args: Bytes[]): Reply {
  const { server } = client;
  const { replace } = LOAD_OPTIONS.parse(client, args.slice(0, -1), 2);
  const code = args[args.length - 1];
  const name = libraryName(code);
  const { catalog } = server.get(Scripts);
  if (!replace && catalog.libraries.has(name)) throw error(`Library '${name}' already exists`);
  catalog.install([catalog.load(code, client.isRestRequest)]);
  server.changes++;
  return name;
}

function describeLibrary({ name, code, functions }: Library, withCode: boolean, order: TableOrder): Reply {
  const described = order
    .byName([...functions.values()])
    .map(({ name, description = null, flags }) =>
      map(['name', name, 'description', description, 'flags', set(flags.map(status))]),
    );
  return map([
    'library_name',
    name,
    'engine',
    ENGINE,
    'functions',
    described,
    ...(withCode ? ['library_code', code] : []),
  ]);
}

const LIST_OPTIONS = declareOptions(
  { withcode: flag({ once: true }), libraryname: value(undefined, { once: true }) },
  { unknown: (word) => error(`Unknown argument ${word}`), missing: () => error('library name argument was not given') },
);

export function listFunctions(client: Client, args: Bytes[]): Reply {
  const { withcode: withCode = false, libraryname: pattern } = LIST_OPTIONS.parse(client, args, 2);
  const { server } = client;
  const { order } = server.random;
  return order
    .byName([...server.get(Scripts).catalog.libraries.values()])
    .filter(({ name }) => pattern === undefined || globMatches(pattern.toLowerCase(), name.toLowerCase()))
    .map((library) => describeLibrary(library, withCode, order));
}

export function functionStats({ server }: Client): Reply {
  const { libraries, functionCount } = server.get(Scripts).catalog;
  const counts = map(['libraries_count', libraries.size, 'functions_count', functionCount]);
  return map(['running_script', null, 'engines', map([ENGINE, counts])]);
}

export function dumpFunctions({ server }: Client): Reply {
  const libraries = [...server.get(Scripts).catalog.libraries.values()];
  return dumpLibraries(
    server.profile.rdbVersion,
    server.random.order.byName(libraries).map(({ code }) => code),
  );
}

export function restoreFunctions({ server }: Client, args: Bytes[]): Reply {
  if (args.length > 4) throw badSubcommand(args);
  const policy = keyword(args[3] ?? 'append');
  if (!['append', 'replace', 'flush'].includes(policy)) {
    throw error('Wrong restore policy given, value should be either FLUSH, APPEND or REPLACE.');
  }
  const sources = restoreLibraries(args[2], versionCheck(server));
  if (typeof sources === 'string') throw error(PAYLOAD_FAULTS[sources]);
  const scripts = server.get(Scripts);
  const catalog = policy === 'flush' ? new Catalog(server) : scripts.catalog;
  catalog.restore(sources, policy !== 'append');
  scripts.functions = catalog;
  server.changes++;
  return OK;
}
