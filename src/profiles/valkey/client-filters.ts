// From Valkey 8.1 on, CLIENT LIST and CLIENT KILL take the same filters.
import { parseInt64 } from '../../data/integer';
import { KILL_FILTERS, killClients, listing, type Filter } from '../../features/connection/control';
import { flagsOf, secondsSince } from '../../features/connection/describe';
import { labelsOf } from '../../features/connection/labels';
import type { Client } from '../../kernel/client';
import { cString, integer } from '../../kernel/commands/arguments';
import { error } from '../../kernel/commands/errors';
import { declareOptions, value, values, type Option } from '../../kernel/commands/options';
import type { Bytes, Reply } from '../../protocol/reply';
import { around } from '../derive';
import { capabilitiesOf } from './redirects';

const SINCE_9 = { since: 'valkey-9.0' };
const FLAG_LETTERS = 'OSMPxbtRBdcuAUreTIiEN';

/** The ids go on for as long as the words are integers. */
function countIds(args: Bytes[], first: number): number {
  let end = first;
  while (end < args.length && parseInt64(args[end]) !== undefined) end++;
  return first < args.length ? end - first : 1;
}

const withIds = values(countIds, (words): Filter => {
  const ids = new Set(words.map(Number));
  if (words.some((word) => Number(word) < 1)) throw error('client-id should be greater than 0');
  return ({ id }) => ids.has(id);
});

const equalTo = (read: (client: Client) => Bytes): Option<Filter> =>
  value<Filter>((wanted) => (client) => read(client) === wanted, SINCE_9);

const withLetters = (what: string, filter: string, known: string, read: (client: Client) => string): Option<Filter> =>
  value<Filter>((word) => {
    const letters = [...word];
    if (letters.some((letter) => !known.includes(letter))) {
      throw error(`Unknown ${what} found in the ${filter} filter: ${cString(word)}`);
    }
    return (client) => letters.every((letter) => read(client).includes(letter));
  }, SINCE_9);

const inDatabase = (filter: string): Option<Filter> =>
  values(
    1,
    ([word], { server: { databases } }): Filter => {
      const id = integer(word, `${filter} is not an integer or out of range`);
      if (id < 0 || id >= databases.length)
        throw error(`${filter} number should be between 0 and ${databases.length - 1}`);
      return ({ db }) => db.id === id;
    },
    SINCE_9,
  );

function idleFor(word: Bytes): Filter {
  const seconds = integer(word, 'idle is not an integer or out of range');
  if (seconds <= 0) throw error('idle should be greater than 0');
  return (client) => secondsSince(client, client.activeAt) >= seconds;
}

const { skipme, maxage, ...inherited } = KILL_FILTERS;

/** Those that have an opposite. Some name themselves in their errors. */
const negatable = (isNegated: boolean): Record<string, Option<Filter>> => ({
  ...inherited,
  id: withIds,
  name: equalTo(({ name }) => name),
  ip: equalTo(({ address }) => address.replace(/^\[|\]?:\d+$/g, '')),
  'lib-name': equalTo((client) => labelsOf(client).libraryName),
  'lib-ver': equalTo((client) => labelsOf(client).libraryVersion),
  db: inDatabase(isNegated ? 'NOT-DB' : 'DB'),
  flags: withLetters('flags', isNegated ? 'NOT-FLAGS' : 'provided', FLAG_LETTERS, flagsOf),
  capa: withLetters('capa', isNegated ? 'NOT-CAPA' : 'provided', 'r', capabilitiesOf),
});

const opposite = ({ length, readOne, readMany }: Option<Filter>): Option<Filter> =>
  values(
    length,
    (words, asker): Filter => {
      const filter = (readOne?.(words[0]) ?? readMany?.(words, asker, undefined)) as Filter;
      return (client) => !filter(client);
    },
    SINCE_9,
  );

const OPTIONS = declareOptions({
  ...negatable(false),
  ...Object.fromEntries(Object.entries(negatable(true)).map(([name, option]) => [`not-${name}`, opposite(option)])),
  maxage,
  idle: value(idleFor, SINCE_9),
  skipme,
});

function parseFilter(asker: Client, args: Bytes[], usuallySkipsAsker: boolean): Filter {
  const { skipme: skipsAsker = usuallySkipsAsker, ...given } = OPTIONS.parse(asker, args, 2);
  const filters = Object.values(given);
  return (client) => !(skipsAsker && client === asker) && filters.every((filter) => filter(client));
}

export const listClients = (client: Client, args: Bytes[]): Reply =>
  listing([...client.server.clients.values()].filter(parseFilter(client, args, false)));

export const killFiltered = around((client, args, byAddress) =>
  args.length === 3 ? byAddress(client, args) : killClients(client.server, parseFilter(client, args, true)),
);
