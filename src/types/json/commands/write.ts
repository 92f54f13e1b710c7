import type { Client } from '../../../kernel/client';
import { error, notSupported, syntaxError } from '../../../kernel/commands/errors';
import { OK, type Bytes, type ReplyError } from '../../../protocol/reply';
import { JsonDocument } from '../document';
import { isVacant, outermost, put, remove, requireRoom, vacancies, valueAt, type Place } from '../edit';
import { Members } from '../object';
import { parseArgument } from '../parse';
import type { JsonPath } from '../path';
import { select } from '../select';
import { cloneJson, isArray, isContainer, isNumber, isObject, mergePatch, type Json } from '../value';
import type { JsonHandler } from './access';
import type { Arguments } from './arguments';
import { editing, Editor, requireValue } from './editing';

type Condition = 'nx' | 'xx';

const notAtRoot = (): ReplyError => error('new objects must be created at the root');

const sizeOf = (container: Json): number =>
  isArray(container) ? container.length : isObject(container) ? container.size : -1;

/** Irregular: an option's name must be UTF-8, and a format must be in upper case. */
function conditionOf(args: Arguments, allowed: Condition[]): Condition | undefined {
  let condition: Condition | undefined;
  while (args.left > 0) {
    const word = args.text().toLowerCase();
    if (word === 'format') {
      const format = args.text();
      if (format === 'BSON') throw notSupported('FORMAT BSON', 'Redis does not document it');
      if (format !== 'JSON' && format !== 'STRING') throw error('wrong format');
    } else {
      if (condition || !allowed.includes(word as Condition)) throw syntaxError();
      condition = word as Condition;
    }
  }
  return condition;
}

/** Where a value is to go: in place of what the path matches, or failing that, as a new member. */
interface Plan {
  readonly places: Place[];
  readonly isNew: boolean;
}

function planFor({ root }: JsonDocument, path: JsonPath, condition?: Condition): Plan {
  const places = condition === 'nx' ? [] : select(root, path.stepsToWrite);
  if (places.length > 0 || condition === 'xx') return { places, isNew: false };
  return { places: vacancies(root, path), isNew: true };
}

/** Tells whether it worked. For that, a merge goes by any of the places, and the others by the last. */
function assign(editor: Editor, { places, isNew }: Plan, value: Json, merges = false): boolean {
  const document = editor.existing;
  requireRoom(places, value);
  let isWritten = false;
  let isTaken = false;
  const ordered = merges ? places : outermost(places);
  for (let i = 0; i < ordered.length; i++) {
    const place = ordered[i];
    const current = valueAt(document, place);
    isWritten = isNew ? isVacant(document, place) : current !== undefined;
    if (!isWritten) continue;
    if (merges && current !== undefined) put(document, place, mergePatch(current, value));
    else put(document, place, isTaken ? cloneJson(value) : value);
    editor.isDirty = isTaken = true;
  }
  return merges ? isTaken : isWritten;
}

function setter(command: 'set' | 'merge', conditions: Condition[]): JsonHandler {
  return (client, args) => {
    const key = args.next();
    const path = args.path();
    const text = args.text();
    const condition = conditionOf(args, conditions);
    return editing(client, key, (editor) => {
      const { document } = editor;
      if (document && (command === 'merge' || !path.isRoot)) {
        const value = parseArgument(text);
        if (!assign(editor, planFor(document, path, condition), value, command === 'merge')) return null;
      } else {
        const whole = JsonDocument.fromArgument(text);
        if (condition === (document ? 'nx' : 'xx')) return null;
        if (!path.isRoot) throw notAtRoot();
        if (document) document.replace(whole);
        else client.db.put(key, whole);
      }
      editor.announce(command);
      return OK;
    });
  };
}

export const set = setter('set', ['nx', 'xx']);
export const merge = setter('merge', []);

/** Every path is followed before the first value is written. */
export const mset: JsonHandler = (client, args) => {
  if (args.left < 3) throw args.wrongNumber();
  const opened: Editor[] = [];
  try {
    const writes: (() => void)[] = [];
    while (args.left > 0) {
      const key = args.next();
      const editor = new Editor(client, key);
      opened.push(editor);
      writes.push(prepare(client, editor, key, args));
    }
    for (const write of writes) write();
    return OK;
  } finally {
    for (const editor of opened) editor.close();
  }
};

function prepare(client: Client, editor: Editor, key: Bytes, args: Arguments): () => void {
  const { document } = editor;
  const path = args.path();
  if (!document && !path.isRoot) throw notAtRoot();
  const done = (): void => {
    editor.announce('mset');
    editor.close();
  };
  if (document && !path.isRoot) {
    const plan = planFor(document, path);
    const value = parseArgument(args.text());
    requireRoom(plan.places, value);
    return () => void (assign(editor, plan, value) && done());
  }
  const whole = JsonDocument.fromArgument(args.text());
  return () => {
    if (document) document.replace(whole);
    else client.db.put(key, whole);
    done();
  };
}

export const del: JsonHandler = (client, args) => {
  const [key, path] = [args.next(), args.pathOrRoot()];
  return editing(client, key, (editor) => {
    const { document } = editor;
    if (!document) return 0;
    const places = outermost(select(document.root, path.stepsToWrite));
    const isWhole = places[0]?.depth === 0;
    const count = isWhole ? 1 : remove(document, places);
    if (count === 0) return 0;
    if (isWhole || sizeOf(document.root) === 0) client.db.remove(key);
    editor.announce('del');
    return count;
  });
};

export const clear: JsonHandler = (client, args) => {
  const [key, path] = [args.next(), args.pathOrRoot()];
  while (args.left > 0) args.text();
  return editing(client, key, (editor) => {
    const document = editor.existing;
    const isFull = (value: Json): boolean => (isNumber(value) ? Number(value) !== 0 : sizeOf(value) > 0);
    const matches = select(document.root, path.stepsToWrite).filter(({ value }) => isFull(value));
    for (const match of matches) {
      const value = requireValue(document, match);
      put(document, match, !isContainer(value) ? 0n : isArray(value) ? [] : new Members());
      editor.isDirty = true;
    }
    if (matches.length > 0) editor.announce('clear');
    return matches.length;
  });
};
