// Hides passwords in the history. A command there may be malformed, unknown or part of a script, so nothing is parsed:
// all that follows a word which announces a password is hidden.
import { ReplyError, type Bytes, type Reply } from '../../protocol/reply';
import { HIDDEN, SECRET_SETTING } from './redaction';

/** A command's name may stand first, in a command that asks about another, or in a script's call. */
const named = (name: RegExp): RegExp =>
  new RegExp(String.raw`(^\s*(acl dryrun \S+ |command getkeys\w* )?|call ?\(\s*['"])(${name.source})\b`, 'i');

const SETTING = `${SECRET_SETTING.source.slice(1, -1)}|(auth|sentinel)-pass`;

/** Each command that takes a password, and the word in it that announces one, if that is not its name. */
const CARRIERS: [command: RegExp, announcement?: RegExp][] = [
  [named(/auth/)],
  [named(/acl\W+((set|get|del)user|resttoken)/)],
  // Whatever the subcommand is, as it may be misspelt.
  [named(/acl/), / [<>#!]/],
  // Anything but a protocol and a name.
  [named(/hello/), /^(?!( \d+( setname \S+)?)?$)( \d+\b)?( auth\b)?/i],
  [named(/migrate/), /\bauth2?\b/i],
  [named(/config(?!\W+get)|sentinel|module/), new RegExp(String.raw`\b(${SETTING})\b|(require|_)pas+\w*`, 'i')],
];

/** A script may build its command from these words. */
const WORD = `(auth2?|setuser|${SETTING})`;
const AS_ARGUMENT = new RegExp(`^${WORD}$`, 'i');
/** As a string in Lua, unless that is an argument of a command which is named beside it, and so is one of CARRIERS or harmless. */
const IN_SOURCE = new RegExp(String.raw`(['"]|\[\[)${WORD}(?=['"\]])(?<!call ?\(\s*['"][\w.]+['"],[^()]{0,200})`, 'i');

const RUNS_SCRIPT = /^(eval(sha)?|fcall)(_ro)?$/i;
const HOLDS_SCRIPT = /^(eval(_ro)?|script|function)$/i;

/** Where the secret part of the arguments begins, in their text with a space between each two. */
function secretStart(args: Bytes[]): number {
  const text = args.join(' ');
  const holdsScript = HOLDS_SCRIPT.test(args[0]);
  const inSource = holdsScript && IN_SOURCE.exec(text);
  let start = inSource ? inSource.index + inSource[0].length : Infinity;
  for (const [command, announcement = /^/] of CARRIERS) {
    const name = command.exec(text);
    if (!name || (name.index > 0 && !holdsScript)) continue;
    const end = name.index + name[0].length;
    const word = announcement.exec(text.slice(end));
    if (word) start = Math.min(start, end + word.index + word[0].length);
  }
  return start;
}

export const hasSecret = (args: Bytes[]): boolean => secretStart(args) !== Infinity;

export const runsScript = (args: Bytes[]): boolean => RUNS_SCRIPT.test(args[0]);

/** Whether a call of a script looks as if it sends a password, by the script's source or its own arguments. */
export const scriptHasSecret = (source: Bytes, args: Bytes[]): boolean =>
  hasSecret(['eval', source]) || args.slice(3, -1).some((arg) => AS_ARGUMENT.test(arg));

/** All that a script is given, after its hash or name. A source that is sent along is one of those things. */
export const hideScriptInput = (args: Bytes[]): Bytes[] =>
  args.map((arg, index) => (index < (HOLDS_SCRIPT.test(args[0]) ? 1 : 2) ? arg : HIDDEN));

export const hideAfterKeys = (args: Bytes[]): Bytes[] =>
  hideInArguments(args).map((arg, index) => (index < 2 || index <= 2 + Number(args[2]) ? arg : HIDDEN));

export function hideInArguments(args: Bytes[]): Bytes[] {
  let start = secretStart(args);
  return args.map((arg) => {
    const shown = start >= arg.length ? arg : arg.slice(0, Math.max(start, 0)) + HIDDEN;
    start -= arg.length + 1;
    return shown;
  });
}

function mapStrings(reply: Reply, change: (text: Bytes, previous: Reply | undefined) => Bytes): Reply {
  const all = (items: Reply[]): Reply[] =>
    items.map((item, i) => (typeof item === 'string' ? change(item, items[i - 1]) : mapStrings(item, change)));
  if (typeof reply === 'string') return change(reply, undefined);
  if (Array.isArray(reply)) return all(reply);
  return typeof reply === 'object' && reply && 'items' in reply ? { ...reply, items: all(reply.items) } : reply;
}

/** A script may return what it was given, in any form. */
export function hideScriptOutput(reply: Reply): Reply {
  if (reply instanceof ReplyError)
    return new ReplyError(`${/^(ERR|NO[A-Z]+|EXECABORT) /.exec(reply.message)?.[0] ?? ''}${HIDDEN}`);
  if (Array.isArray(reply)) return reply.map(hideScriptOutput);
  const isQueued = typeof reply === 'object' && reply && 'text' in reply && reply.text === 'QUEUED';
  return isQueued || reply === null || typeof reply === 'number' || typeof reply === 'boolean' ? reply : HIDDEN;
}

/** An entry of SLOWLOG holds a command, in which Redis hides less than we do. Its script's source is not at hand. */
function hideInLogEntry(field: Reply): Reply {
  if (!Array.isArray(field)) return field;
  if (typeof field[0] !== 'string') return field.map(hideInLogEntry);
  return runsScript(field as Bytes[]) ? hideScriptInput(field as Bytes[]) : hideInArguments(field as Bytes[]);
}

/** An error repeats arguments in quotes. The history may have cut it before the last one. */
const QUOTED = /['`].*(['`]|more bytes\)$)/s;

function hideInError(args: Bytes[], error: ReplyError): ReplyError {
  if (!hasSecret(args) && !(runsScript(args) && error.message.startsWith('ERR unknown command'))) return error;
  const shown = hideInArguments(args).map((arg) => arg.toLowerCase());
  const names = [...shown, shown.slice(0, 2).join('|')];
  const isName = (quoted: Bytes): boolean => names.includes(quoted.slice(1, -1).toLowerCase());
  return new ReplyError(error.message.replace(QUOTED, (quoted) => (isName(quoted) ? quoted : HIDDEN)));
}

/** A reply without the passwords, or their hashes, that it tells or that its error repeats. */
export function hideInReply(args: Bytes[], reply: Reply): Reply {
  if (reply instanceof ReplyError) return hideInError(args, reply);
  if (!/^(acl|config|function|script|slowlog|commandlog)$/i.test(args[0])) return reply;
  switch (`${args[0]} ${args[1]}`.toLowerCase()) {
    case 'acl genpass':
      return mapStrings(reply, () => HIDDEN);
    case 'acl list':
    case 'acl getuser':
      return mapStrings(reply, (text) => text.replace(/(?<= #)[\da-f]+|^[\da-f]{64}$/g, HIDDEN));
    case 'acl log':
      // A password that was sent in the place of a user's name.
      return mapStrings(reply, (text, name) => (name === 'username' ? HIDDEN : text));
    case 'config get':
      return mapStrings(reply, (text, name) =>
        text && typeof name === 'string' && SECRET_SETTING.test(name) ? HIDDEN : text,
      );
    case 'function list':
    case 'function dump':
    case 'script show':
      return mapStrings(reply, (source) => hideInArguments(['eval', source])[1]);
    case 'slowlog get':
    case 'commandlog get':
      return hideInLogEntry(reply);
    default:
      return reply;
  }
}
