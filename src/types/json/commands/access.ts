import { parseInt64 } from '../../../data/integer';
import type { Value } from '../../../data/value';
import type { Client } from '../../../kernel/client';
import { error } from '../../../kernel/commands/errors';
import { ReplyError, type Bytes, type Reply } from '../../../protocol/reply';
import { JsonDocument } from '../document';
import { valueAt } from '../edit';
import { JsonPath } from '../path';
import { select, type Match } from '../select';
import { jsonTypeOf, type Json } from '../value';

/** A missing path is the legacy root, in both protocols. */
export const pathOf = (arg: Bytes | undefined): JsonPath => new JsonPath(arg ?? '.');

export function indexOf(arg: Bytes): number {
  const index = parseInt64(arg);
  if (index === undefined) throw new ReplyError("Couldn't parse as integer");
  return Number(index);
}

const missingKey = (): ReplyError => error("could not perform this operation on a key that doesn't exist");

export const missingPath = (path: JsonPath, or?: string): ReplyError =>
  error(`Path '${path.normalized}' does not exist${or ? ` or ${or}` : ''}`);

export const unexpectedType = (expected: string, found: Json): ReplyError =>
  new ReplyError(`WRONGTYPE wrong type of path value - expected ${expected} but found ${jsonTypeOf(found)}`);

export function asDocument(value: Value | undefined): JsonDocument | undefined {
  if (value === undefined || value instanceof JsonDocument) return value;
  throw new ReplyError('Existing key has wrong Redis type');
}

export function documentToEdit(client: Client, key: Bytes): JsonDocument {
  const document = asDocument(client.db.findAny(key));
  if (!document) throw missingKey();
  return document;
}

export function changed(client: Client, key: Bytes, command: string): void {
  client.db.changed(key, 'module', `json.${command}`);
}

/** A type that some commands work on. */
export interface Kind<T extends Json> {
  readonly is: (value: Json) => value is T;
  /** How an error ends when a legacy path leads to no such value. */
  readonly otherwise: string;
}

/** The commands that read one type differ in how they say that there is nothing to read. */
export interface Inspection<T extends Json> {
  readonly is: (value: Json) => value is T;
  readonly answer: (value: T) => Reply;
  readonly noKey?: (path: JsonPath) => Reply;
  readonly noMatch?: (path: JsonPath) => Reply;
  readonly otherType: (path: JsonPath, found: Json) => ReplyError;
}

export function refuseMissingPath(path: JsonPath): never {
  throw missingPath(path);
}

function nullIfLegacy(path: JsonPath): null {
  if (!path.isLegacy) throw missingKey();
  return null;
}

/** A JSONPath gets an answer for each match, null for one of another type; a legacy path, for its first. */
export function inspect<T extends Json>(client: Client, args: Bytes[], inspection: Inspection<T>): Reply {
  const { is, answer, noKey = nullIfLegacy, noMatch = refuseMissingPath, otherType } = inspection;
  const path = pathOf(args[2]);
  const document = asDocument(client.db.readAny(args[1]));
  if (!document) return noKey(path);
  const matches = select(document.root, path.steps);
  if (!path.isLegacy) return matches.map(({ value }) => (is(value) ? answer(value) : null));
  if (matches.length === 0) return noMatch(path);
  const { value } = matches[0];
  if (!is(value)) throw otherType(path, value);
  return answer(value);
}

export type Target<T extends Json> = Match & { readonly value: T };

/** An edit of every value of one type that a path matches. Check the targets first, then apply it. */
export class Edit<T extends Json> {
  readonly document: JsonDocument;
  readonly targets: Target<T>[];
  private readonly matches: Match[];

  constructor(
    private readonly client: Client,
    private readonly key: Bytes,
    readonly path: JsonPath,
    private readonly kind: Kind<T>,
  ) {
    this.document = documentToEdit(client, key);
    this.matches = select(this.document.root, path.steps);
    this.targets = this.matches.filter((match) => this.isTarget(match));
  }

  /** One result a match: null where it has another type, or where `change` returns null for having done nothing. */
  results<Result>(command: string, change: (value: T, target: Target<T>) => Result | null): (Result | null)[] {
    const results = this.matches.map((match) => {
      if (!this.isTarget(match)) return null;
      // A union can name a scalar twice, so it is read afresh. Arrays are edited in place, and may move.
      const value = typeof match.value === 'object' ? match.value : (valueAt(this.document, match) as T);
      return change(value, match);
    });
    if (results.some((result) => result !== null)) changed(this.client, this.key, command);
    return results;
  }

  /** All the results for a JSONPath; for a legacy path the last, or an error if it had no target. */
  apply<Result>(
    command: string,
    change: (value: T, target: Target<T>) => Result | null,
  ): Result | null | (Result | null)[] {
    if (!this.path.isLegacy) return this.results(command, change);
    if (this.targets.length === 0) throw missingPath(this.path, this.kind.otherwise);
    return this.results(command, change).findLast((result) => result !== null) ?? null;
  }

  private isTarget(match: Match): match is Target<T> {
    return this.kind.is(match.value);
  }
}
