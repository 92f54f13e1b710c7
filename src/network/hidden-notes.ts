// A note without its passwords. Whether a script has one is told by its source, and by the notes around it.
import {
  hasSecret,
  hideAfterKeys,
  hideInArguments,
  hideInReply,
  hideScriptInput,
  hideScriptOutput,
  runsScript,
  scriptHasSecret,
} from '../kernel/commands/secrets';
import type { Note } from '../kernel/history';
import type { Server } from '../kernel/server';
import type { Bytes, Reply } from '../protocol/reply';

const sourceOf = (server: Server, { command, args, script }: Note): Bytes | undefined =>
  args.length > 1 && script !== null ? command.definition.sourceOf?.(server, script ?? args[1]) : undefined;

/** The notes of one thing that a client did: a command or a whole transaction, and its scripts' commands. */
function actionAround(server: Server, note: Note): Note[] {
  const notes = server.history.all.filter(({ client }) => client === note.client).sort((a, b) => a.order - b.order);
  const continues = (index: number): boolean => {
    if (notes[index].fromScript) return true;
    const reply = notes.slice(0, index).findLast(({ fromScript }) => !fromScript)?.reply;
    return (reply as { text?: Bytes } | undefined)?.text === 'QUEUED';
  };
  let first = notes.indexOf(note);
  if (first < 0) return [note];
  let end = first + 1;
  while (first > 0 && continues(first)) first--;
  while (end < notes.length && continues(end)) end++;
  return notes.slice(first, end);
}

function involvesSecret(server: Server, note: Note): boolean {
  const action = actionAround(server, note);
  const scripts = runsScript(note.args) ? [note] : action.filter(({ args }) => runsScript(args));
  return (
    scripts.some((script) => scriptHasSecret(sourceOf(server, script) ?? '', script.args)) ||
    action.some(({ fromScript, args }) => fromScript && hasSecret(args))
  );
}

export function withoutSecrets(server: Server, note: Note, reply: Reply): { args: Bytes[]; reply: Reply } {
  const isScript = runsScript(note.args);
  const isSecret = (isScript || note.command.name === 'exec') && involvesSecret(server, note);
  if (isSecret) return { args: isScript ? hideScriptInput(note.args) : note.args, reply: hideScriptOutput(reply) };
  // Nothing tells what a script that is not at hand would do with its arguments.
  const isUnknown = isScript && sourceOf(server, note) === undefined;
  return {
    args: isUnknown ? hideAfterKeys(note.args) : hideInArguments(note.args),
    reply: hideInReply(note.args, reply),
  };
}
