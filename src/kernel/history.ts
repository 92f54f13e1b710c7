// Every command passes through here, so it only copies. Whoever reads a note formats it and hides its passwords.
import { cut, fromBuffer } from '../protocol/bytes';
import { OK, ReplyError, type Bytes, type Reply } from '../protocol/reply';
import { BLOCKED } from './blocking';
import type { Client } from './client';
import type { Command } from './commands/command';
import { hideInReply } from './commands/secrets';
import type { Call } from './dispatch';

const { isArray } = Array;

export const HISTORY_LENGTH = 200;
/** Roughly the bytes that a note may keep of a command, and again of its reply. */
const ROOM = 4096;
/** What a value takes of that beside its own bytes. */
const OVERHEAD = 128;
const MAX_STRING_LENGTH = 1024;
const MAX_SCRIPT_LENGTH = 2 ** 16;

/** One command. It holds no client, whose buffers would then outlive it. */
export interface Note {
  /** Counts across servers, so that the notes of a cluster's nodes can be put in order. */
  readonly order: number;
  readonly command: Command;
  readonly args: Bytes[];
  readonly db: number;
  readonly client: number;
  readonly fromScript: boolean;
  readonly time: number;
  /** Undefined while it runs, and BLOCKED while it waits. */
  reply: Reply | undefined;
  isAbandoned: boolean;
  faults: string[] | undefined;
  /** A script's whole source, where `args` has only its beginning. The rest may show that it takes a password. Null if too long. */
  script?: Bytes | null;
}

let count = 0;
let room = 0;

export const noteOf = (client: Client, command: Command, args: Bytes[]): Note => ({
  order: count++,
  command,
  args,
  db: client.db.id,
  client: client.script ? client.script.caller.id : client.id,
  fromScript: client.script !== undefined,
  time: client.server.stamp,
  reply: undefined,
  isAbandoned: false,
  faults: undefined,
});

function keepBytes(bytes: Bytes | Uint8Array): Bytes {
  const { length } = bytes;
  const kept = length < MAX_STRING_LENGTH ? length : MAX_STRING_LENGTH;
  room -= kept;
  const text = typeof bytes === 'string' ? cut(bytes, 0, kept) : fromBuffer(bytes.subarray(0, kept));
  return kept === length ? text : `${text}... (${length - kept} more bytes)`;
}

function keepItems(items: Reply[]): Reply[] {
  const kept: Reply[] = [];
  for (let i = 0; i < items.length; i++) {
    const item = items[i];
    if ((room -= OVERHEAD) < 0) {
      kept.push(`... (${items.length - i} more items)`);
      break;
    }
    if (typeof item !== 'string' || item.length > MAX_STRING_LENGTH) kept.push(keep(item));
    else {
      room -= item.length;
      kept.push(item);
    }
  }
  return kept;
}

/** As much of a reply as there is room for, sharing nothing that could change. */
function keep(reply: Reply): Reply {
  if (typeof reply === 'string') return keepBytes(reply);
  if (typeof reply !== 'object' || reply === null) return reply;
  if (isArray(reply)) return keepItems(reply);
  if (!('kind' in reply)) return keepBytes(reply);
  if (reply.kind === 'error') {
    const message = keepBytes(reply.message);
    return message === reply.message ? reply : new ReplyError(message);
  }
  if ('items' in reply) return { kind: reply.kind, items: keepItems(reply.items) };
  if (reply.kind === 'null-array' || reply.kind === 'double') return reply;
  return reply.text.length < OVERHEAD ? reply : keepBytes(reply.text);
}

/** Nothing changes a command's arguments or a reply's array, so a few short strings need no copy. */
function keepList(items: Reply[]): Reply[] {
  let size = 0;
  for (let i = 0; i < items.length && size <= MAX_STRING_LENGTH; i++) {
    const item = items[i];
    size += typeof item === 'string' ? item.length + OVERHEAD / 4 : typeof item === 'number' ? OVERHEAD / 4 : ROOM;
  }
  if (size <= MAX_STRING_LENGTH) return items;
  room = ROOM;
  return keepItems(items);
}

/** A server's latest commands, as their clients saw them: one in a transaction answers QUEUED, and EXEC has the results. */
export class History {
  /** Told when a command has been answered, has begun to wait, or has lost its client while waiting. */
  listener?: (note: Note) => void = undefined;
  private notes: Note[] = [];
  private next = 0;
  /** The replies within the running EXEC, without their passwords, as EXEC's own note could not tell where those are. */
  private results?: Reply[] = undefined;

  /** In no particular order. */
  get all(): readonly Note[] {
    return this.notes;
  }

  begin(call: Call): void {
    const { client, command, args, source } = call;
    if (call.isRetry || (source !== 'sent' && source !== 'script')) return;
    this.add(client, command, args);
  }

  /** For a script's command that is refused before dispatch. */
  noteRefusal(client: Client, command: Command, args: Bytes[], refusal: ReplyError): void {
    this.add(client, command, args);
    this.answer(client, refusal);
  }

  end(call: Call, reply: Reply): void {
    const isSmall =
      typeof reply === 'string'
        ? reply.length <= MAX_STRING_LENGTH
        : typeof reply === 'number' || typeof reply === 'boolean' || reply === OK || reply === null;
    if (call.source === 'queued') this.noteResult(call, reply);
    else if (isSmall && this.listener === undefined) (call.client.note as Note).reply = reply;
    else this.answer(call.client, reply);
  }

  answer(client: Client, reply: Reply): void {
    const note = client.note as Note;
    if (reply === BLOCKED && note.reply === BLOCKED) return;
    if (this.results && note.command.name === 'exec') {
      reply = this.results;
      this.results = undefined;
    }
    room = ROOM;
    note.reply = isArray(reply) ? keepList(reply) : reply === BLOCKED ? reply : keep(reply);
    this.listener?.(note);
  }

  /** The client has closed. */
  abandon({ note }: Client): void {
    if (note?.reply !== BLOCKED) return;
    note.isAbandoned = true;
    this.listener?.(note);
  }

  clear(): void {
    this.notes = [];
    this.next = 0;
  }

  private add(client: Client, command: Command, args: Bytes[]): void {
    const kept = keepList(args) as Bytes[];
    this.notes[this.next] = client.note = noteOf(client, command, kept);
    if (kept !== args && command.definition.sourceOf && kept[1] !== args[1])
      client.note.script = args[1].length > MAX_SCRIPT_LENGTH ? null : args[1];
    if (++this.next === HISTORY_LENGTH) this.next = 0;
  }

  private noteResult({ command, args }: Call, reply: Reply): void {
    (this.results ??= []).push(command.isWrite || command.isReadonly ? reply : hideInReply(args, reply));
  }
}
