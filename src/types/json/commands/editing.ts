import type { Value } from '../../../data/value';
import type { Client } from '../../../kernel/client';
import { error } from '../../../kernel/commands/errors';
import type { Bytes } from '../../../protocol/reply';
import type { JsonDocument } from '../document';
import { requireRoom, valueAt } from '../edit';
import type { JsonPath } from '../path';
import { select, type Match } from '../select';
import type { Json } from '../value';
import { asDocument, missingKey, missingPath, unexpectedType } from './access';

/** A key that a command has opened for writing. */
export class Editor {
  /** Whether the document has changed. */
  isDirty = false;
  private isClosed = false;
  private event: string | undefined = undefined;
  private readonly value: Value | undefined;

  constructor(
    private readonly client: Client,
    private readonly key: Bytes,
  ) {
    this.value = client.db.findAny(key);
  }

  get document(): JsonDocument | undefined {
    return asDocument(this.value);
  }

  get existing(): JsonDocument {
    const { document } = this;
    if (!document) throw missingKey();
    return document;
  }

  /** The command has succeeded, and publishes this event. */
  announce(command: string): void {
    this.isDirty = true;
    this.event = `json.${command}`;
  }

  /** The key counts as written whatever the outcome, so even a failure breaks a WATCH. */
  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.client.db.changed(this.key, this.event ? 'module' : undefined, this.event, this.isDirty ? 1 : 0);
  }
}

export function editing<Result>(client: Client, key: Bytes, edit: (editor: Editor) => Result): Result {
  const editor = new Editor(client, key);
  try {
    return edit(editor);
  } finally {
    editor.close();
  }
}

export function requireValue(document: JsonDocument, match: Match): Json {
  const value = valueAt(document, match);
  if (value === undefined) throw error('Path does not exist');
  return value;
}

/** A type that some commands work on. */
export interface Kind<T extends Json> {
  readonly name: string;
  readonly is: (value: Json) => value is T;
  /** How an error ends when a legacy path leads to no such value. */
  readonly otherwise: string;
}

/** An edit of every value of one type that a path matches. If it fails midway, what it has done stays, as in Redis. */
export interface Edit<T extends Json, Result> {
  readonly command: string;
  readonly kind: Kind<T>;
  /** How an error shows a legacy path, if not as a JSONPath. */
  readonly shown?: Bytes;
  /** What it adds at each match. */
  readonly added?: Json;
  /** Null if it has done nothing. */
  change(value: T, match: Match, document: JsonDocument): Result;
}

/** One result for each match, and undefined where it has another type. */
export function editEach<T extends Json, Result>(
  editor: Editor,
  path: JsonPath,
  { command, kind, added, change }: Edit<T, Result>,
): (Result | undefined)[] {
  const document = editor.existing;
  const matches = select(document.root, path.stepsToWrite);
  if (added !== undefined)
    requireRoom(
      matches.filter(({ value }) => kind.is(value)),
      added,
    );
  const results = matches.map((match) => {
    if (!kind.is(match.value)) return undefined;
    const value = requireValue(document, match);
    if (!kind.is(value)) throw unexpectedType(kind.name, value);
    const result = change(value, match, document);
    if (result !== null) editor.isDirty = true;
    return result;
  });
  if (editor.isDirty) editor.announce(command);
  return results;
}

/** All the results for a JSONPath; for a legacy path the last, or an error if there is none. */
export function editAll<T extends Json, Result>(
  editor: Editor,
  path: JsonPath,
  edit: Edit<T, Result>,
): Result | (Result | null)[] {
  const results = editEach(editor, path, edit);
  if (!path.isLegacy) return results.map((result) => result ?? null);
  const last = results.findLast((result) => result !== undefined);
  if (last === undefined) throw missingPath(edit.shown ?? path.normalized, edit.kind.otherwise);
  editor.announce(edit.command);
  return last;
}
