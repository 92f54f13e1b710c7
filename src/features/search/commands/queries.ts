import type { Client } from '../../../kernel/client';
import type { CommandDefinition } from '../../../kernel/commands/command';
import { parseInt64 } from '../../../data/integer';
import { oneLine } from '../../../protocol/bytes';
import { OK, status, type Bytes, type Reply } from '../../../protocol/reply';
import { Arguments, fail } from '../arguments';
import { Catalog } from '../catalog';
import type { Cursor } from '../cursors';
import { explain } from '../query/explain';
import { Aggregation } from '../results/aggregate';
import { parseRequest, type Purpose } from '../results/options';
import { prepare, type Prepared } from '../results/prepare';
import { profileOf } from '../results/profile';
import { labelled, pageReply, type Page } from '../results/reply';
import { search, SearchPages } from '../results/search';
import { declare, READS } from './declare';

function prepareQuery(client: Client, name: Bytes, words: Bytes[], purpose: Purpose): Prepared {
  const index = Catalog.indexFor(client, name, `No such index ${name}`);
  return prepare(index, parseRequest(words, purpose, client.server.config), client.protocol);
}

function run({ server: { random }, protocol }: Client, prepared: Prepared): Page {
  const { request } = prepared;
  if (request.isSearch) return search(prepared, protocol, random);
  return new Aggregation(prepared, random).read(request.maxResults, protocol);
}

function readCursor(client: Client, cursor: Cursor): Reply {
  const { pages, request } = cursor;
  cursor.readAt = client.server.now;
  try {
    const reply = pageReply(pages.read(cursor.count, client.protocol), request, client.protocol);
    return [reply, pages.isDone ? 0 : cursor.id];
  } finally {
    if (pages.isDone) Catalog.of(client).cursors.close(cursor);
  }
}

function query(client: Client, args: Bytes[], purpose: Purpose): Reply {
  const prepared = prepareQuery(client, args[1], args.slice(2), purpose);
  const { index, request } = prepared;
  if (!request.cursor) return pageReply(run(client, prepared), request, client.protocol);
  const pages = request.isSearch
    ? new SearchPages(run(client, prepared))
    : new Aggregation(prepared, client.server.random);
  return readCursor(client, Catalog.of(client).cursors.open(index, request, pages));
}

function cursorCommand(client: Client, words: Bytes[]): Reply {
  const catalog = Catalog.of(client);
  Catalog.indexFor(client, words[2]);
  const id = parseInt64(words[3]) ?? fail('Bad cursor ID');
  const action = words[1].toUpperCase();
  if (action === 'GC') return catalog.cursors.closeIdle() || (catalog.cursors.list().length > 0 ? -1 : 0);
  const cursor = catalog.cursors.find(Number(id));
  if (action === 'DEL') {
    catalog.cursors.close(cursor ?? fail('Cursor does not exist'));
    return OK;
  }
  if (action !== 'READ') fail('Unknown subcommand');
  let count = 0;
  if (words.length > 5) {
    if (words[4].toUpperCase() !== 'COUNT') fail(`Unknown argument \`${words[4]}\``);
    count = Number(parseInt64(words[5]) ?? fail(`Bad value for COUNT: \`${words[5]}\``));
  }
  if (!cursor) return fail(`Cursor not found, id: ${id}`);
  if (catalog.named(cursor.index.definition.name) !== cursor.index) {
    catalog.cursors.close(cursor);
    fail('The index was dropped while the cursor was idle');
  }
  if (count > 0) cursor.count = count;
  return readCursor(client, cursor);
}

function explainQuery(client: Client, args: Bytes[]): Bytes {
  const index = Catalog.indexFor(client, args[1]);
  const prepared = prepare(index, parseRequest(args.slice(2), 'explain', client.server.config), client.protocol);
  // Setting up the steps checks them.
  new Aggregation(prepared, client.server.random);
  return explain(prepared.query, index);
}

function profile(client: Client, words: Bytes[]): Reply {
  Catalog.indexFor(client, words[1]);
  const args = new Arguments(words, 2);
  const isSearch = args.take('SEARCH');
  if (!isSearch && !args.take('AGGREGATE')) fail('No `SEARCH` or `AGGREGATE` provided');
  args.take('LIMITED');
  if (!args.take('QUERY')) fail('The QUERY keyword is expected');
  const prepared = prepareQuery(client, words[1], args.rest(), isSearch ? 'search' : 'aggregate');
  if (prepared.request.cursor) fail('FT.PROFILE does not support cursor');
  const page = run(client, prepared);
  const [results, report] = [pageReply(page, prepared.request, client.protocol), profileOf(prepared, page)];
  return client.protocol === 2 ? [results, report] : labelled({ Results: results, Profile: report });
}

const QUERY = { flags: READS, acl: ['read'], least: 3 };

export const queryCommands: CommandDefinition[] = [
  declare('search', QUERY, (client, args) => query(client, args, 'search')),
  declare('aggregate', QUERY, (client, args) => query(client, args, 'aggregate')),
  declare('cursor', { ...QUERY, least: 4 }, cursorCommand),
  declare('profile', { ...QUERY, least: 5 }, profile),
  declare('explain', { flags: READS, least: 3 }, explainQuery),
  declare('explaincli', { flags: READS, least: 3 }, (client, args) =>
    explainQuery(client, args).split('\n').map(oneLine).map(status),
  ),
];
