import { EntityId, Repository, Schema } from 'redis-om';
import { createClient } from 'redis4';
import { see, url } from './program.mjs';

const fields = {
  title: { type: 'text' },
  artist: { type: 'string' },
  year: { type: 'number', sortable: true },
  genres: { type: 'string[]' },
};

const client = await createClient({ url }).connect();

async function openRepository(schema) {
  const repository = new Repository(schema, client);
  await client.sendCommand(['FT._CREATEIFNX', schema.indexName, 'SCHEMA', 'placeholder', 'TAG']);
  await repository.createIndex();
  return repository;
}

const albums = await openRepository(new Schema('album', fields));

await albums.save({ title: 'Walking home', artist: 'The Owls', year: 1999, genres: ['folk'] });
const found = await albums.search().where('title').matches('walk').and('year').lt(2000).return.all();

see('found', found);
const unprepared = new Repository(new Schema('tape', fields), client);
see('with no index to drop', await unprepared.createIndex().catch((error) => error.message));

const moreFields = { ...fields, isLive: { type: 'boolean' }, released: { type: 'date' }, studio: { type: 'point' } };
const SONGS = [
  ['Harbour lights', 'The Owls', 2001, ['folk', 'pop'], true, 10.73],
  ['Light of the harbour', 'A, B & C', 2010, ['pop'], false, 10.8],
  ['Night ferry', 'The Owls', 2020, ['jazz'], false, 2.35],
];

for (const dataStructure of ['JSON', 'HASH']) {
  const songs = await openRepository(new Schema(`song-${dataStructure}`, moreFields, { dataStructure }));
  await songs.createIndex();
  while (Number((await client.ft.info(`song-${dataStructure}:index`)).indexing) > 0);
  for (const [i, [title, artist, year, genres, isLive, longitude]] of SONGS.entries()) {
    const [released, studio] = [new Date(Date.UTC(year, 0)), { longitude, latitude: 59.9 }];
    await songs.save(`s${i}`, { title, artist, year, genres, isLive, released, studio });
  }
  const where = (field) => songs.search().where(field);
  const ids = async (search) => (await search.sortAscending('year').return.all()).map((song) => song[EntityId]);
  const searches = {
    equal: where('artist').equals('A, B & C'),
    unequal: where('artist').not.equals('The Owls'),
    contains: where('genres').containsOneOf('folk', 'jazz'),
    between: where('year').between(2005, 2020),
    boolean: where('isLive').false(),
    date: where('released').after('2005-01-01'),
    radius: where('studio').inRadius((circle) => circle.origin(10.73, 59.9).radius(10).kilometers),
    words: where('title').matches('harbour light'),
    phrase: where('title').matchesExactly('harbour lights'),
    fuzzy: where('title').matches('fery', { fuzzyMatching: true }),
    nested: where('isLive')
      .true()
      .or((inner) => inner.where('year').gt(2015).and('genres').contains('jazz')),
  };
  for (const [name, search] of Object.entries(searches)) see(`${dataStructure}: ${name}`, await ids(search));
  see(`${dataStructure}: the latest`, await songs.search().return.max('year'));
  see(`${dataStructure}: a page of ids`, await songs.search().sortDescending('year').return.pageOfIds(1, 2));
  await songs.remove('s0');
  see(`${dataStructure}: after a removal`, await songs.search().return.count());
  await songs.dropIndex();
}
await client.quit();
