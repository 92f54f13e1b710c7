// Hides passwords in the history. A command there may be malformed, unknown or part of a script, so nothing is parsed:
// all that follows a word which announces a password is hidden.
import { ReplyError, type Bytes, type Reply } from '../../protocol/reply';
import { HIDDEN, SECRET_SETTING } from './redaction';

/** A command's name may stand first, in a command that asks about another, or in a script's call. */
const named = (name: RegExp): RegExp =>
  new RegExp(String.raw`(^(acl dryrun \S+ |command getkeys\w* )?|call ?\(\s*['"])(${name.source})\b`, 'i');

/** Each command that takes a password, and the word in it that announces one, if that is not its name. */
const CARRIERS: [command: RegExp, announcement?: RegExp][] = [
  [named(/auth/)],
  [named(/acl\W+(set|get|del)user/)],
  [named(/hello|migrate/), /\bauth2?\b/i],
  [named(/config\W+set/), new RegExp(String.raw`\b${SECRET_SETTING.source.slice(1, -1)}\b`, 'i')],
  [named(/sentinel/), /\b(auth|sentinel)-pass\b/i],
];

const RUNS_SCRIPT = /^(eval(sha)?|fcall)(_ro)?$/i;
const HOLDS_SCRIPT = /^(eval(_ro)?|script|function)$/i;

/** Where the secret part of the arguments begins, in their text with a space between each two. */
function secretStart(args: Bytes[]): number {
  const text = args.join(' ');
  let start = Infinity;
  for (const [command, announcement = /^/] of CARRIERS) {
    const name = command.exec(text);
    if (!name || (name.index > 0 && !HOLDS_SCRIPT.test(args[0]))) continue;
    const end = name.index + name[0].length;
    const word = announcement.exec(text.slice(end));
    if (word) start = Math.min(start, end + word.index + word[0].length);
  }
  return start;
}

export const hasSecret = (args: Bytes[]): boolean => secretStart(args) !== Infinity;

/** `scriptHasSecret` tells whether the client's scripts have sent a password, which may be one of their arguments. */
export function hideInArguments(args: Bytes[], scriptHasSecret = (): boolean => false): Bytes[] {
  let start = secretStart(args);
  if (start === Infinity && RUNS_SCRIPT.test(args[0]) && scriptHasSecret()) start = args[0].length;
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

/** An error repeats arguments in quotes. The history may have cut it before the last one. */
const QUOTED = /['`].*(['`]|more bytes\)$)/s;

function hideInError(args: Bytes[], error: ReplyError): ReplyError {
  if (!hasSecret(args)) return error;
  const shown = hideInArguments(args).map((arg) => arg.toLowerCase());
  const names = [...shown, shown.slice(0, 2).join('|')];
  const isName = (quoted: Bytes): boolean => names.includes(quoted.slice(1, -1).toLowerCase());
  return new ReplyError(error.message.replace(QUOTED, (quoted) => (isName(quoted) ? quoted : HIDDEN)));
}

/** A reply without the passwords, or their hashes, that it tells or that its error repeats. */
export function hideInReply(args: Bytes[], reply: Reply): Reply {
  if (reply instanceof ReplyError) return hideInError(args, reply);
  if (!/^(acl|config)$/i.test(args[0])) return reply;
  switch (`${args[0]} ${args[1]}`.toLowerCase()) {
    case 'acl genpass':
      return mapStrings(reply, () => HIDDEN);
    case 'acl list':
    case 'acl getuser':
      return mapStrings(reply, (text) => text.replace(/(?<= #)[\da-f]+|^[\da-f]{64}$/g, HIDDEN));
    case 'config get':
      return mapStrings(reply, (text, name) =>
        text && typeof name === 'string' && SECRET_SETTING.test(name) ? HIDDEN : text,
      );
    default:
      return reply;
  }
}
