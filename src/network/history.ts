// What users see of the kernel's notes: the entries of `history()` and `record()`, and the lines of REDIS_DOUBLE_LOG.
import { BLOCKED } from '../kernel/blocking';
import { UNKNOWN_COMMAND } from '../kernel/execution';
import type { Note } from '../kernel/history';
import type { Profile } from '../kernel/module';
import { ModuleSet } from '../kernel/module-set';
import { chooseProfile } from '../profiles/choose';
import { VERSIONS } from '../profiles/versions';
import { toText } from '../protocol/bytes';
import { ReplyError, type Bytes } from '../protocol/reply';
import { toResult } from '../protocol/result';
import { addressKey } from './address';
import type { Endpoint } from './endpoint';
import { withoutSecrets } from './hidden-notes';
import type { FaultName, HistoryEntry, RecordedCommand } from './history-shapes';

export const toRecorded = ({ args, command, db, client, fromScript, time }: Note): RecordedCommand => ({
  args: args.map(toText),
  command: (command === UNKNOWN_COMMAND ? toText(args[0]) : command.fullName(args).replace('|', ' ')).toUpperCase(),
  db,
  client,
  fromScript,
  time,
});

function hintFor(profile: Profile, args: Bytes[]): string | undefined {
  function knows(each: Profile): boolean {
    const command = ModuleSet.of(each).commands.find(args);
    return command !== undefined && (!command.definition.takes || command.fullName(args) !== command.name);
  }
  if (knows(profile)) return undefined;
  if (knows(VERSIONS[profile.name]()))
    return `this command is in a module that this server does not have; add it with the modules option`;
  const isKin = (name: string): number => Number(name.split('-')[0] === profile.name.split('-')[0]);
  const names = Object.keys(VERSIONS).sort((a, b) => isKin(b) - isKin(a));
  const other = names.find((name) => knows(chooseProfile(name)));
  return other && `this server emulates ${profile.name}, which lacks this command; ${other} has it`;
}

export function toEntry({ address, server }: Endpoint, note: Note): HistoryEntry {
  const { args, reply, faults } = note;
  const shown = withoutSecrets(server, note, reply ?? null);
  const entry: HistoryEntry = { ...toRecorded({ ...note, args: shown.args }), node: addressKey(address) };
  if (reply === undefined || reply === BLOCKED) entry.unanswered = note.isAbandoned ? 'disconnected' : 'waiting';
  else if (shown.reply instanceof ReplyError) entry.error = toText(shown.reply.message);
  else entry.reply = toResult(shown.reply, (error) => ({ error }));
  if (faults) entry.faults = [...faults] as FaultName[];
  const hint = note.command === UNKNOWN_COMMAND && hintFor(server.profile, args);
  if (hint) entry.hint = hint;
  return entry;
}

const spell = (word: string): string => (/^[\w:.*$@{}/+-]+$/.test(word) ? word : JSON.stringify(word));

function outcomeOf({ reply, error, unanswered }: HistoryEntry): string {
  if (unanswered) return `(${unanswered})`;
  return error === undefined ? JSON.stringify(reply) : `(error) ${JSON.stringify(error)}`;
}

function toLine(entry: HistoryEntry): string {
  const { node, client, db, fromScript, args, faults = [], hint = [] } = entry;
  const remarks = [faults, hint].flat().map((remark) => ` [${remark}]`);
  const source = `${node} client ${client} db ${db}${fromScript ? ' lua' : ''}`;
  const line = `redis-double [${source}] ${args.map(spell).join(' ')} -> ${outcomeOf(entry)}${remarks.join('')}`;
  // JSON leaves some characters that a terminal obeys.
  return line.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, (char) => {
    return `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  });
}

export function logIfAsked(endpoint: Endpoint): void {
  const setting = process.env.REDIS_DOUBLE_LOG;
  if (!setting || /^\s*(0|false|off|no)?\s*$/i.test(setting)) return;
  endpoint.server.history.listener = (note) => process.stderr.write(`${toLine(toEntry(endpoint, note))}\n`);
}
