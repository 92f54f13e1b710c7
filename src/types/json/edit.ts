import { ReplyError } from '../../protocol/reply';
import type { JsonDocument } from './document';
import type { JsonPath } from './path';
import { isSingle, type Match, select } from './select';
import {
  depthOf,
  isArray,
  isContainer,
  isObject,
  type Json,
  MAX_ARGUMENT_DEPTH,
  MAX_DOCUMENT_DEPTH,
  requireFewCopies,
  sizeOf,
} from './value';

/** Where a value is, or where a new member would be. */
export type Place = Omit<Match, 'value'>;

type Key = Place['key'];

function childOf(container: Json | undefined, key: Key): Json | undefined {
  if (container === undefined || !isContainer(container)) return undefined;
  if (isArray(container)) return container[+key];
  container.printed = undefined;
  return container.get(`${key}`);
}

/**
 * What is at a place now. As in Redis, it is looked up from the root, so an earlier edit may have moved or removed it.
 * Every edit starts here, so all that is around the place loses its printed text.
 */
export const valueAt = (document: JsonDocument, { parent, key }: Place): Json | undefined =>
  parent ? childOf(valueAt(document, parent), key) : document.edit();

/** The place must hold a value, or be a vacancy. */
export function put(document: JsonDocument, { parent, key }: Place, value: Json): void {
  const container = parent && valueAt(document, parent);
  if (container === undefined) document.setRoot(value);
  else if (isArray(container)) container[+key] = value;
  else if (isObject(container)) container.set(`${key}`, value);
}

const isShallow = ({ depth }: Place): boolean => depth + MAX_ARGUMENT_DEPTH < MAX_DOCUMENT_DEPTH;

/** Refuses an argument, or a list of them, that is too large for so many places or would nest too deep at one. */
export function requireRoom(places: Place[], value: Json): void {
  if (places.length > 1) requireFewCopies((places.length - 1) * sizeOf(value));
  if (places.every(isShallow)) return;
  const room = MAX_DOCUMENT_DEPTH - depthOf(value);
  if (places.some((place) => place.depth > room)) {
    throw new ReplyError(
      `ERR recursion limit exceeded: redis-double nests a document at most ${MAX_DOCUMENT_DEPTH} deep`,
    );
  }
}

/** Where a path would add a member, if what it leads through is there. The member has its name as written. */
export function vacancies(root: Json, { stepsToWrite: steps }: JsonPath): Place[] {
  if (!steps.every(isSingle)) throw new ReplyError('Err wrong static path');
  const last = steps.at(-1);
  if (!last) throw new ReplyError('Err path must end with object key to set');
  if (last.kind === 'names') {
    return select(root, steps.slice(0, -1)).map((parent) => ({
      parent,
      key: last.written[0],
      depth: parent.depth + 1,
    }));
  }
  if (select(root, steps).length === 0) throw new ReplyError('ERR array index out of range');
  return [];
}

export function isVacant(document: JsonDocument, { parent, key }: Place): boolean {
  const container = parent && valueAt(document, parent);
  return container !== undefined && isObject(container) && container.get(`${key}`) === undefined;
}

const NUMERAL = /^\+?\d+$/;

/** Names upward, then numerals downward. */
function compareKeys(a: Key, b: Key): number {
  if (typeof a === 'number' && typeof b === 'number') return b - a;
  const [isA, isB] = [NUMERAL.test(`${a}`), NUMERAL.test(`${b}`)];
  return (isA && isB ? +b - +a : +isA - +isB) || (a < b ? -1 : a > b ? 1 : 0);
}

const keysOf = ({ parent, key }: Place): Key[] => (parent ? [...keysOf(parent), key] : []);

/** Zero if one of the places is inside the other. */
function compareRoutes(a: Key[], b: Key[]): number {
  let order = 0;
  for (let i = 0; order === 0 && i < a.length && i < b.length; i++) order = compareKeys(a[i], b[i]);
  return order;
}

/** The places that are not inside another, in the order that Redis overwrites or deletes them. */
export function outermost(places: Place[]): Place[] {
  if (places.length < 2) return places;
  const sorted = places
    .map((place) => ({ place, route: keysOf(place) }))
    .sort((a, b) => compareRoutes(a.route, b.route) || a.route.length - b.route.length);
  let outer: Key[] | undefined;
  return sorted.flatMap(({ place, route }) => {
    if (outer && outer.length < route.length && compareRoutes(outer, route) === 0) return [];
    outer = route;
    return [place];
  });
}

/** Removes values below the root, which must be in the order of `outermost`, and counts them. */
export function remove(document: JsonDocument, places: Place[]): number {
  let count = 0;
  const indexes = new Map<Json[], number[]>();
  for (const { parent, key } of places) {
    const container = valueAt(document, parent as Match) ?? null;
    if (isObject(container)) count += +container.delete(`${key}`);
    else if (isArray(container) && !indexes.get(container)?.push(+key)) indexes.set(container, [+key]);
  }
  for (const [items, descending] of indexes) count += removeIndexes(items, descending);
  return count;
}

/** As in Redis, an index that was matched twice also removes the element that moves into its place. */
function removeIndexes(items: Json[], descending: number[]): number {
  const { length } = items;
  if (descending.length === 1) return items.splice(descending[0], 1).length;
  const tail: Json[] = [];
  for (const index of descending) {
    while (items.length > index) tail.push(items.pop() as Json);
    if (items.length === index) tail.pop();
  }
  while (tail.length > 0) items.push(tail.pop() as Json);
  return length - items.length;
}
