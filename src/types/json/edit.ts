import { Dict } from '../../data/dict';
import { ReplyError, type Bytes } from '../../protocol/reply';
import type { JsonDocument } from './document';
import type { JsonPath, Step } from './path';
import { select, type Match } from './select';
import { depthOf, isArray, isObject, MAX_DOCUMENT_DEPTH, type Json, type JsonObject } from './value';

/** Where a value is, or where a new member would be. */
export type Place = Omit<Match, 'value'>;

type Container = Json[] | JsonObject;

/** What is at a place now, which an earlier edit may have changed since it was matched. */
export function valueAt(document: JsonDocument, { parent, key }: Place): Json | undefined {
  if (!parent) return document.root;
  const container = parent.value as Container;
  return isArray(container) ? container[key as number] : container.get(key as Bytes);
}

export function put(document: JsonDocument, { parent, key }: Place, value: Json): void {
  const container = parent?.value as Container | undefined;
  if (!container) document.root = value;
  else if (isArray(container)) container[key as number] = value;
  else container.set(key as Bytes, value);
}

/** Refuses a value that would nest too deep at any of the places. */
export function requireRoom(places: Place[], value: Json): void {
  const room = MAX_DOCUMENT_DEPTH - depthOf(value);
  if (places.some((place) => place.depth > room)) {
    throw new ReplyError(
      `ERR recursion limit exceeded: redis-double nests a document at most ${MAX_DOCUMENT_DEPTH} deep`,
    );
  }
}

const isSingle = (step: Step): boolean =>
  (step.kind === 'names' && step.names.length === 1) || (step.kind === 'indexes' && step.indexes.length === 1);

/** Where a path would add a member: nowhere unless its parent is an object that lacks it. */
export function vacancies(root: Json, { steps }: JsonPath): Place[] {
  if (!steps.every(isSingle)) throw new ReplyError('Err wrong static path');
  if (select(root, steps).length > 0) return [];
  const last = steps[steps.length - 1];
  if (last.kind !== 'names') throw new ReplyError('ERR array index out of range');
  return select(root, steps.slice(0, -1))
    .filter((parent) => isObject(parent.value))
    .map((parent) => ({ parent, key: last.names[0], depth: parent.depth + 1 }));
}

/** Removes matches below the root, and counts those that were not inside another. */
export function remove(matches: Match[]): number {
  // By container, the names or indexes that go.
  const doomed = new Map<Json, Dict<Bytes | number>>();
  const isDoomed = ({ parent, key }: Match): boolean =>
    !!parent && (!!doomed.get(parent.value)?.has(`${key}`) || isDoomed(parent));
  let count = 0;
  for (const match of matches.toSorted((a, b) => a.depth - b.depth)) {
    if (!match.parent || isDoomed(match)) continue;
    const container = match.parent.value;
    const keys = doomed.get(container) ?? new Dict();
    keys.set(`${match.key}`, match.key);
    doomed.set(container, keys);
    count++;
  }
  for (const [container, keys] of doomed) {
    if (isArray(container)) removeIndexes(container, new Set(keys.values() as number[]));
    else for (const name of keys.keys()) (container as JsonObject).delete(name);
  }
  return count;
}

function removeIndexes(items: Json[], indexes: Set<number>): void {
  let kept = items.length;
  let last = 0;
  for (const index of indexes) [kept, last] = [Math.min(kept, index), Math.max(last, index)];
  for (let index = kept; index < last; index++) if (!indexes.has(index)) items[kept++] = items[index];
  items.splice(kept, indexes.size);
}
