import type { Client } from '../../../kernel/client';
import type { CommandDefinition } from '../../../kernel/commands/command';
import { map, OK, set, type Bytes, type Reply } from '../../../protocol/reply';
import { Arguments, fail } from '../arguments';
import { Catalog, refuseInCluster } from '../catalog';
import { TagStore } from '../store/tags';
import { lowerCase } from '../text/words';
import { declare, GROWS, READS, WRITES } from './declare';
import { spellCheck } from './spell-check';

function tagValues(client: Client, [, name, field]: Bytes[]): Reply {
  const { store } = Catalog.indexFor(client, name).attribute(field) ?? fail('No such field');
  return store instanceof TagStore ? set(store.tags.find('').map(({ text }) => text)) : fail('Not a tag field');
}

function updateSynonyms(client: Client, words: Bytes[]): Reply {
  const catalog = Catalog.of(client);
  const index = Catalog.indexFor(client, words[1]);
  const { synonyms } = index.definition;
  const group = words[2];
  const args = new Arguments(words, 3);
  const skipsScan = args.take('SKIPINITIALSCAN');
  for (const word of args.rest().map(lowerCase)) synonyms.set(word, [...new Set(synonyms.get(word)).add(group)]);
  if (!skipsScan) catalog.scan(index);
  catalog.noteChange();
  return OK;
}

function dumpSynonyms(client: Client, [, name]: Bytes[]): Reply {
  const { synonyms } = Catalog.indexFor(client, name).definition;
  return map([...synonyms].flatMap(([word, groups]) => [word, [...groups]]));
}

/** Gives how many words it added or removed. */
function editDictionary(client: Client, [, name, ...words]: Bytes[], edit: 'add' | 'delete'): Reply {
  const catalog = Catalog.of(client);
  refuseInCluster(client);
  const dictionary = catalog.dictionaries.get(name) ?? new Set();
  const { size } = dictionary;
  for (const word of words) if (word !== '') dictionary[edit](word);
  if (dictionary.size > 0) catalog.dictionaries.set(name, dictionary);
  else catalog.dictionaries.delete(name);
  catalog.noteChange();
  return Math.abs(dictionary.size - size);
}

const EDIT = { least: 3, checkedFirst: 2 };

export const wordCommands: CommandDefinition[] = [
  declare(
    'tagvals',
    { flags: READS, acl: ['read', 'slow', 'dangerous'], least: 3, most: 3, checkedFirst: 3 },
    tagValues,
  ),
  declare('synupdate', { flags: GROWS, least: 4, checkedFirst: 2 }, updateSynonyms),
  declare('syndump', { flags: READS, least: 2, most: 2 }, dumpSynonyms),
  declare('synadd', { flags: GROWS, least: 1 }, () => fail('No longer supported, use FT.SYNUPDATE')),
  declare('dictadd', { flags: GROWS, ...EDIT }, (client, args) => editDictionary(client, args, 'add')),
  declare('dictdel', { flags: WRITES, ...EDIT }, (client, args) => editDictionary(client, args, 'delete')),
  declare('dictdump', { flags: READS, least: 2, most: 2 }, (client, [, name]) =>
    set([...(Catalog.of(client).dictionaries.get(name) ?? [])].sort()),
  ),
  declare('spellcheck', { flags: READS, least: 3 }, spellCheck),
];
