import type { Client } from '../../../kernel/client';
import type { CommandDefinition, Handler } from '../../../kernel/commands/command';
import { oneLine } from '../../../protocol/bytes';
import { OK, set, status, type Bytes, type Reply } from '../../../protocol/reply';
import { Arguments, fail } from '../arguments';
import { Catalog, refuseInCluster } from '../catalog';
import { parseDefinition } from '../schema/parse-definition';
import { parseFields } from '../schema/parse-fields';
import type { SearchIndex } from '../store/search-index';
import { declare, GROWS, READS, WRITES } from './declare';
import { info } from './info';

function create(client: Client, args: Bytes[], mayExist = false): Reply {
  const catalog = Catalog.of(client);
  refuseInCluster(client);
  if (client.db.id !== 0) fail('Cannot create index on db != 0');
  if (catalog.named(args[1])) return mayExist ? OK : fail('Index already exists');
  const hasJson = client.server.profile.modules.some(({ name }) => name === 'json');
  const index = catalog.create(parseDefinition(args[1], new Arguments(args, 2), hasJson));
  if (!index.definition.flags.has('SKIPINITIALSCAN')) catalog.scan(index);
  catalog.noteChange();
  return OK;
}

function alter(client: Client, words: Bytes[], skipsKnown = false): Reply {
  const catalog = Catalog.of(client);
  const index = Catalog.indexFor(client, words[1]);
  const args = new Arguments(words, 2);
  const skipsScan = args.take('SKIPINITIALSCAN');
  if (!args.take('SCHEMA')) fail('ALTER must be followed by SCHEMA');
  if (!args.take('ADD')) fail('Unknown action passed to ALTER SCHEMA');
  if (args.left === 0) fail('No fields provided');
  const fields = parseFields(args, index.definition, skipsKnown);
  index.addFields(fields);
  if (!skipsScan && fields.length > 0) catalog.scan(index);
  catalog.noteChange();
  return OK;
}

/** FT.DROP deletes the documents unless it is told otherwise, and FT.DROPINDEX keeps them. */
const drop =
  (reversal: 'DD' | 'KEEPDOCS'): Handler =>
  (client, [, name, option]) => {
    const catalog = Catalog.of(client);
    const index = Catalog.indexFor(client, name);
    const word = option?.toUpperCase();
    const isForcedToKeep = word === '_FORCEKEEPDOCS';
    if (word && word !== reversal && !isForcedToKeep) fail('Unknown argument');
    const deletes = (word === reversal) === (reversal === 'DD') || index.definition.idleLimit !== undefined;
    catalog.drop(index, deletes && !isForcedToKeep);
    return OK;
  };

const ifExists =
  (run: Handler): Handler =>
  (client, args) =>
    Catalog.of(client).find(args[1]) ? run(client, args) : OK;

function aliasTarget(client: Client, name: Bytes): SearchIndex {
  const index = Catalog.indexFor(client, name);
  return index.definition.name === name ? index : fail('Unknown index name (or name is an alias itself)');
}

function addAlias(client: Client, [, alias, name]: Bytes[], mayExist = false): Reply {
  const catalog = Catalog.of(client);
  const index = aliasTarget(client, name);
  if (catalog.named(alias)) fail('Alias conflicts with an existing index name');
  const holder = catalog.aliased(alias);
  if (holder && !(mayExist && holder === index)) fail('Alias already exists');
  index.definition.aliases.add(alias);
  catalog.noteChange();
  return OK;
}

function deleteAlias(client: Client, [, alias]: Bytes[]): Reply {
  const catalog = Catalog.of(client);
  const { definition } = catalog.find(alias) ?? fail('Alias does not exist');
  if (!definition.aliases.delete(alias)) fail('Alias does not belong to provided spec');
  catalog.noteChange();
  return OK;
}

function updateAlias(client: Client, args: Bytes[]): Reply {
  const catalog = Catalog.of(client);
  aliasTarget(client, args[2]);
  if (catalog.find(args[1])) deleteAlias(client, args);
  return addAlias(client, args);
}

const CREATE = { flags: GROWS, least: 5, checkedFirst: 2 };
const DROP = { flags: WRITES, acl: ['write', 'slow', 'dangerous'], least: 2, most: 3, checkedFirst: 2 };
const ADD_ALIAS = { flags: GROWS, least: 3, most: 3, checkedFirst: 3 };
const DELETE_ALIAS = { flags: WRITES, least: 2, most: 2, checkedFirst: 2 };

export const indexCommands: CommandDefinition[] = [
  { ...declare('create', CREATE, create), limitation: 'not in a cluster' },
  declare('_createifnx', CREATE, (client, args) => create(client, args, true)),
  declare('alter', CREATE, alter),
  declare('_alterifnx', CREATE, (client, args) => alter(client, args, true)),
  declare('dropindex', DROP, drop('DD')),
  declare('_dropindexifx', DROP, ifExists(drop('DD'))),
  declare('drop', DROP, drop('KEEPDOCS')),
  declare('_dropifx', { ...DROP, acl: ['write'] }, ifExists(drop('KEEPDOCS'))),
  declare('aliasadd', ADD_ALIAS, addAlias),
  declare('_aliasaddifnx', ADD_ALIAS, (client, args) => addAlias(client, args, true)),
  declare('aliasupdate', ADD_ALIAS, updateAlias),
  declare('aliasdel', DELETE_ALIAS, deleteAlias),
  declare('_aliasdelifx', DELETE_ALIAS, ifExists(deleteAlias)),
  declare('info', { flags: READS, least: 2, most: 2 }, info),
  declare('_list', { flags: READS, acl: ['admin', 'slow'], least: 1, most: 2 }, (client) =>
    set(Catalog.of(client).indexes.map(({ definition }) => status(oneLine(definition.name)))),
  ),
];
