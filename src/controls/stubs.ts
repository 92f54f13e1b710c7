import { kindOf } from '../data/plain/text';
import { misuse } from '../data/usage';
import { fromBuffer, fromText, toText } from '../protocol/bytes';
import { bignum, double, map, ReplyError, set, status, type Bytes, type Reply } from '../protocol/reply';
import { adopt } from './own-realm';

/** An object or a Map is a RESP3 map, and a flat array in RESP2. An Error is an error reply. */
export type StubReply =
  | string
  | number
  | bigint
  | boolean
  | null
  | Uint8Array
  | Error
  | { $status: string }
  | readonly StubReply[]
  | ReadonlySet<StubReply>
  | ReadonlyMap<StubReply, StubReply>
  | { readonly [field: string]: StubReply };

/** It gets the command's arguments, the name first. When it returns nothing, the real command runs. */
export type StubFunction = (args: string[]) => StubReply | void;

/** Gives the reply to a command, or undefined to let that run. */
export type Replier = (args: Bytes[]) => Reply | undefined;

const MAX_DEPTH = 100;

function toReply(value: unknown, depth = 0): Reply {
  if (typeof value === 'string') return fromText(value);
  if (typeof value === 'boolean' || value === null) return value;
  if (typeof value === 'number') return Number.isSafeInteger(value) ? value + 0 : double(value);
  if (typeof value === 'bigint') return BigInt.asIntN(64, value) === value ? value : bignum(`${value}`);
  if (depth > MAX_DEPTH) throw misuse(`a stub's reply is nested over ${MAX_DEPTH} deep, or contains itself`);
  const all = (items: Iterable<unknown>): Reply[] => Array.from(items, (item) => toReply(item, depth + 1));
  const kind = kindOf(value);
  switch (kind) {
    case 'Uint8Array':
      return fromBuffer(value as Uint8Array);
    case 'Error':
      return new ReplyError(fromText((value as Error).message || 'ERR'));
    case 'Array':
      return all(value as unknown[]);
    case 'Set':
      return set(all(value as Set<unknown>));
    case 'Map':
      return map(all([...(value as Map<unknown, unknown>)].flat()));
    case 'Object': {
      const { $status } = value as { $status?: unknown };
      return typeof $status === 'string' ? status(fromText($status)) : map(all(Object.entries(value as object).flat()));
    }
    case 'Promise':
      // The client hears of the mistake. A rejection would end the process before that.
      (value as Promise<unknown>).catch(() => undefined);
      throw misuse('a stub cannot be async; return the reply itself, and use delay() to make it slow');
    default:
      throw misuse(`a stub cannot reply with ${kind === 'Undefined' ? 'undefined; use null' : `a ${kind}`}`);
  }
}

export function replierOf(reply: StubReply | StubFunction): Replier {
  if (typeof reply !== 'function') {
    const fixed = toReply(reply);
    return () => fixed;
  }
  return (args) => {
    try {
      const value = reply(adopt(args.map(toText)));
      return value === undefined ? undefined : toReply(value);
    } catch (thrown) {
      return toReply(kindOf(thrown) === 'Error' ? thrown : new Error(String(thrown)));
    }
  };
}

/** For a server in another process. */
export function checkCanTravel(reply: StubReply | StubFunction): void {
  if (typeof reply === 'function')
    throw misuse("this server is in another process, which cannot call a stub's function; pass the reply itself");
}
