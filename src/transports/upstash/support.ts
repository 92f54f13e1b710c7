import { error, notSupported } from '../../kernel/commands/errors';
import type { Bytes, ReplyError } from '../../protocol/reply';

/** What waits, or changes the state of a connection, which a request does not have. */
const NOT_IN_REST = new Set(
  `auth hello quit reset select client multi exec discard watch unwatch monitor subscribe psubscribe ssubscribe
  unsubscribe punsubscribe sunsubscribe blpop brpop brpoplpush bzpopmax bzpopmin cluster readonly readwrite asking sync
  psync`.split(/\s+/),
);

function asksToBlock(name: string, args: Bytes[]): boolean {
  if (name !== 'xread' && name !== 'xreadgroup') return false;
  for (let i = 1; i < args.length; i++) {
    const word = args[i].toLowerCase();
    if (word === 'block' || word === 'streams') return word === 'block';
    if (word === 'group') i += 2;
  }
  return false;
}

const notAllowed = (what: Bytes): ReplyError => error(`Command is not allowed in REST: "${what}"`);

/** Why a command cannot be sent in a request, if it cannot. */
export function refusalOf(args: Bytes[]): ReplyError | undefined {
  const name = args[0].toLowerCase();
  // The client has a method for this one.
  if (name === 'client' && args[1]?.toLowerCase() === 'setinfo') return undefined;
  if (NOT_IN_REST.has(name)) return notAllowed(name.toUpperCase());
  if (asksToBlock(name, args)) return notAllowed(`${name.toUpperCase()} BLOCK`);
  if (/^(search|vector)\.\w+$/.test(name)) return notSupported(name.toUpperCase(), 'only Upstash has it');
  return undefined;
}
