import { ReplyError, type Bytes, type Reply } from '../../protocol/reply';
import type { Command } from './command';

const HIDDEN = '(redacted)';
const SECRET_SETTING = /^(requirepass|(master|primary)(auth|user)|tls-(client-)?key-file-pass)$/i;

type Named = Pick<Command, 'name'>;

/** How many of the arguments after the one at an index are secret. */
function secretsAfter({ name }: Named, args: Bytes[], index: number): number {
  const word = args[index];
  // Redis 6.2 has no subcommands in its table.
  switch (name === 'acl' || name === 'config' ? `${name}|${args[1]?.toLowerCase()}` : name) {
    case 'auth':
      return Infinity;
    case 'acl|setuser':
    case 'acl|getuser':
    case 'acl|deluser':
      return index === 1 ? Infinity : 0;
    case 'hello':
      return /^auth$/i.test(word) ? 2 : 0;
    case 'migrate':
      if (index > 5 && /^auth2$/i.test(word)) return 2;
      return index > 5 && /^auth$/i.test(word) ? 1 : 0;
    case 'config|set':
      return index % 2 === 0 && SECRET_SETTING.test(word) ? 1 : 0;
    case 'sentinel':
      return /^(auth|sentinel)-pass$/i.test(word) ? 1 : 0;
    default:
      return 0;
  }
}

/** The arguments as MONITOR and SLOWLOG show them, without credentials. */
export function redact(command: Named, args: Bytes[]): Bytes[] {
  let secrets = 0;
  return args.map((arg, index) => {
    if (secrets-- > 0) return HIDDEN;
    secrets = secretsAfter(command, args, index);
    return arg;
  });
}

/** The same for a command that the server may not know. */
export const redactAny = (args: Bytes[]): Bytes[] => redact({ name: args[0].toLowerCase() }, args);

function mapStrings(reply: Reply, change: (text: Bytes, previous: Reply | undefined) => Bytes): Reply {
  const all = (items: Reply[]): Reply[] =>
    items.map((item, i) => (typeof item === 'string' ? change(item, items[i - 1]) : mapStrings(item, change)));
  if (typeof reply === 'string') return change(reply, undefined);
  if (Array.isArray(reply)) return all(reply);
  return typeof reply === 'object' && reply && 'items' in reply ? { ...reply, items: all(reply.items) } : reply;
}

/** A reply without the passwords, or their hashes, that it tells or that its error repeats. */
export function redactReply(args: Bytes[], reply: Reply): Reply {
  if (reply instanceof ReplyError) {
    const mayRepeat = redactAny(args).includes(HIDDEN) && !reply.message.includes('wrong number of arguments');
    return mayRepeat ? new ReplyError(reply.message.replace(/['`].*['`]/s, HIDDEN)) : reply;
  }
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
