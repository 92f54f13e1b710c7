import { sortedSlice } from '../../data/partial-sort';
import type { Client } from '../../kernel/client';
import { cString } from '../../kernel/commands/arguments';
import { key, unknownKeys, type CommandDefinition } from '../../kernel/commands/define';
import { error } from '../../kernel/commands/errors';
import type { Server } from '../../kernel/server';
import type { Bytes, Reply } from '../../protocol/reply';
import { List } from '../../types/list/list';
import { LOOSE_SCORE } from '../../types/sorted-set/behaviours';
import { findSortKeys, parseSortOptions, type SortOptions } from './options';
import { lookUp } from './pattern';
import { openSource, type Source } from './source';

interface Weighed<Weight> {
  readonly element: Bytes;
  readonly index: number;
  readonly weight: Weight;
}

const compareBytes = (a: Bytes, b: Bytes): number => (a < b ? -1 : a === b ? 0 : 1);

function compareNumbers(a: Weighed<number>, b: Weighed<number>): number {
  return a.weight === b.weight ? compareBytes(a.element, b.element) : a.weight < b.weight ? -1 : 1;
}

/** A missing weight comes first. */
function compareTexts({ weight: a }: Weighed<Bytes | undefined>, { weight: b }: Weighed<Bytes | undefined>): number {
  if (a === undefined) return b === undefined ? 0 : -1;
  return b === undefined ? 1 : compareBytes(a, b);
}

function toScore(text: Bytes | undefined, server: Server): number {
  const score = LOOSE_SCORE.in(server)(text ?? '0', true);
  if (score === undefined) throw error("One or more scores can't be converted into double");
  return score;
}

/** The part of the sorted order that LIMIT asks for. */
function windowOf({ size }: Source, { offset, count }: SortOptions): [start: number, end: number] {
  return [Math.min(offset, size), count < 0 ? size : Math.min(offset + count, size)];
}

function sortElements({ db, server }: Client, source: Source, options: SortOptions): Bytes[] {
  const { by, descending, destination } = options;
  function sortBy<Weight>(
    weigh: (text: Bytes | undefined) => Weight,
    compare: (a: Weighed<Weight>, b: Weighed<Weight>) => number,
  ): Bytes[] {
    const elements = source.unsorted();
    // Every look-up counts as a hit or a miss, even if a weight is then refused.
    const texts = by ? elements.map((element) => lookUp(db, by, element)) : elements;
    const items = elements.map((element, index) => ({ element, index, weight: weigh(texts[index]) }));
    // Only under BY does Redis sort just a part, which may reorder ties.
    const directed = (a: Weighed<Weight>, b: Weighed<Weight>): number =>
      (descending ? compare(b, a) : compare(a, b)) || (by ? 0 : a.index - b.index);
    const [start, end] = windowOf(source, options);
    return sortedSlice(items, directed, start, end).map(({ element }) => element);
  }
  if (!options.alpha) return sortBy((text) => toScore(text, server), compareNumbers);
  // For a reply Redis collates, which stops at a zero byte; for STORE it compares every byte.
  return sortBy((text) => (text === undefined || destination !== undefined ? text : cString(text)), compareTexts);
}

function selectElements(client: Client, source: Source, options: SortOptions): Bytes[] {
  if (options.sorts) return sortElements(client, source, options);

  // What is stored or seen by a script must not depend on a set's inner order.
  if (!source.isOrdered && (client.script || options.destination !== undefined))
    return sortElements(client, source, { ...options, by: undefined, alpha: true });
  const [start, end] = windowOf(source, options);
  if (!source.isOrdered || !options.descending) return source.slice(start, end);
  return source.slice(source.size - end, source.size - start).reverse();
}

function sort(client: Client, args: Bytes[], mayStore: boolean): Reply {
  const { db, server } = client;
  const options = parseSortOptions(client, args, mayStore);
  const source = openSource(db.readAny(args[1]), server.random.order);
  const elements = selectElements(client, source, options);
  const { gets, destination } = options;
  const results =
    gets.length > 0 ? elements.flatMap((element) => gets.map((get) => lookUp(db, get, element) ?? null)) : elements;
  if (destination === undefined) return results;
  const stored = results.map((result) => result ?? '');
  db.store(destination, List.from(stored, server.config), 'list', 'sortstore');
  return results.length;
}

const ACL = ['set', 'sortedset', 'list', 'dangerous'] as const;
const READS = [key(1, ['RO', 'access']), unknownKeys(['RO', 'access'])];

export const sortCommands: CommandDefinition[] = [
  {
    name: 'sort',
    arity: -2,
    flags: ['write', 'denyoom'],
    acl: ACL,
    keys: [...READS, unknownKeys(['OW', 'update'])],
    findKeys: findSortKeys,
    run: (client, args) => sort(client, args, true),
  },
  {
    name: 'sort_ro',
    arity: -2,
    flags: ['readonly'],
    acl: ACL,
    keys: READS,
    run: (client, args) => sort(client, args, false),
  },
];
