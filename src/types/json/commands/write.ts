import type { Client } from '../../../kernel/client';
import { oneOf } from '../../../kernel/commands/arguments';
import type { Handler } from '../../../kernel/commands/define';
import { error, syntaxError, wrongArity } from '../../../kernel/commands/errors';
import { OK, ReplyError, type Bytes } from '../../../protocol/reply';
import { JsonDocument } from '../document';
import { put, remove, requireRoom, vacancies, valueAt, type Place } from '../edit';
import { parseJson } from '../parse';
import type { JsonPath } from '../path';
import { select } from '../select';
import { cloneJson, isArray, isNumber, isObject, mergePatch, type Json } from '../value';
import { asDocument, changed, documentToEdit, pathOf } from './access';

type Condition = 'nx' | 'xx';

interface Assignment {
  readonly key: Bytes;
  readonly path: JsonPath;
  readonly value: Json;
  readonly condition?: Condition;
}

/** Reads `key path value` from an index on. */
function assignmentAt(client: Client, args: Bytes[], index: number, condition?: Condition): Assignment {
  const key = args[index];
  const document = asDocument(client.db.findAny(key));
  const value = parseJson(args[index + 2]);
  const path = pathOf(args[index + 1]);
  if (!document && !path.isRoot && condition !== 'xx') throw error('new objects must be created at the root');
  return { key, path, value, condition };
}

/** The values that the path matches, or failing those the member that it would add. */
function placesFor({ root }: JsonDocument, { path, value, condition }: Assignment): Place[] {
  let places: Place[] = condition === 'nx' ? [] : select(root, path.steps);
  if (places.length === 0 && condition !== 'xx') places = vacancies(root, path);
  requireRoom(places, value);
  return places;
}

type Writer = (document: JsonDocument, places: Place[], value: Json) => void;

const overwrite: Writer = (document, places, value) =>
  places.forEach((place, index) => put(document, place, index === 0 ? value : cloneJson(value)));

// Inner matches go first, so that a patch to an outer one has the last word.
const patch: Writer = (document, places, value) => {
  for (const place of places.toReversed()) {
    const current = valueAt(document, place);
    put(document, place, current === undefined ? value : mergePatch(current, value));
  }
};

/** Tells whether anything was written. */
function assign(client: Client, command: string, assignment: Assignment, write: Writer): boolean {
  const { key, value, condition } = assignment;
  const document = asDocument(client.db.findAny(key));
  if (document) {
    const places = placesFor(document, assignment);
    if (places.length === 0) return false;
    write(document, places, value);
  } else {
    if (condition === 'xx') return false;
    client.db.put(key, new JsonDocument(value));
  }
  changed(client, key, command);
  return true;
}

export const set: Handler = (client, args) => {
  if (args.length > 5) throw syntaxError();
  const condition = args.length === 5 ? oneOf(args[4], 'nx', 'xx') : undefined;
  return assign(client, 'set', assignmentAt(client, args, 1, condition), overwrite) ? OK : null;
};

export const merge: Handler = (client, args) => {
  if (args.length > 4) throw syntaxError();
  return assign(client, 'merge', assignmentAt(client, args, 1), patch) ? OK : null;
};

export const mset: Handler = (client, args) => {
  if (args.length % 3 !== 1) throw wrongArity('json.mset');
  const assignments: Assignment[] = [];
  for (let index = 1; index < args.length; index += 3) {
    const assignment = assignmentAt(client, args, index);
    const document = asDocument(client.db.findAny(assignment.key));
    if (document) placesFor(document, assignment);
    assignments.push(assignment);
  }
  for (const assignment of assignments) {
    try {
      assign(client, 'mset', assignment, overwrite);
    } catch (problem) {
      // Every path was sound to begin with. Redis skips one whose place an earlier assignment has removed.
      if (!(problem instanceof ReplyError)) throw problem;
    }
  }
  return OK;
};

export const del: Handler = (client, args) => {
  const path = pathOf(args[2]);
  const document = asDocument(client.db.findAny(args[1]));
  if (!document) return 0;
  const count = path.isRoot ? Number(client.db.remove(args[1])) : remove(select(document.root, path.steps));
  if (count > 0) changed(client, args[1], 'del');
  return count;
};

export const clear: Handler = (client, args) => {
  const document = documentToEdit(client, args[1]);
  let count = 0;
  for (const match of select(document.root, pathOf(args[2]).steps).reverse()) {
    const { value } = match;
    if (isArray(value) && value.length > 0) value.length = 0;
    else if (isObject(value) && value.size > 0) value.clear();
    else if (isNumber(value) && Number(valueAt(document, match) ?? 0) !== 0) put(document, match, 0n);
    else continue;
    count++;
  }
  if (count > 0) changed(client, args[1], 'clear');
  return count;
};
