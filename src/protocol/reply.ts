/** A byte string: each character is one byte (latin1). Keys, values and arguments all have this form. */
export type Bytes = string;

export type Protocol = 2 | 3;

/**
 * What a command answers, whatever the protocol. Strings and byte arrays are bulk strings, numbers and bigints are
 * integers, and booleans are RESP3 booleans (1 and 0 in RESP2). A reply never shares memory with stored data.
 */
export type Reply = Bytes | Uint8Array | number | bigint | boolean | null | Reply[] | TaggedReply;

export type TaggedReply =
  | ReplyError
  | { readonly kind: 'status'; readonly text: Bytes }
  | { readonly kind: 'bignum'; readonly text: Bytes }
  | { readonly kind: 'verbatim'; readonly text: Bytes; readonly format: string }
  | { readonly kind: 'double'; readonly value: number; readonly text?: Bytes }
  | { readonly kind: 'null-array' }
  | { readonly kind: AggregateKind; readonly items: Reply[] };

type AggregateKind = 'map' | 'set' | 'push' | 'pairs' | 'keyed' | 'attribute' | 'sequence';

/** An error reply. The message starts with its code, as in `ERR syntax error`. Handlers throw it. */
export class ReplyError extends Error {
  readonly kind = 'error';

  constructor(message: Bytes) {
    // Nobody sees its stack, which would take longer to capture than the command to run.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super(message);
    Error.stackTraceLimit = stackTraceLimit;
  }
}

export const status = (text: Bytes): TaggedReply => ({ kind: 'status', text });
export const double = (value: number): TaggedReply => ({ kind: 'double', value });
/** A double with more digits than a number holds. */
export const longDoubleReply = (text: Bytes): TaggedReply => ({ kind: 'double', value: Number(text), text });
export const bignum = (text: Bytes): TaggedReply => ({ kind: 'bignum', text });
export const verbatim = (text: Bytes, format = 'txt'): TaggedReply => ({ kind: 'verbatim', text, format });
export const set = (items: Reply[]): TaggedReply => ({ kind: 'set', items });
export const push = (items: Reply[]): TaggedReply => ({ kind: 'push', items });

/** `[key, value, key, value…]`: a map in RESP3, a flat array in RESP2. */
export const map = (items: Reply[]): TaggedReply => ({ kind: 'map', items });

/** `[a, b, a, b…]`: an array of pairs in RESP3, a flat array in RESP2, as for WITHSCORES. */
export const pairs = (items: Reply[]): TaggedReply => ({ kind: 'pairs', items });

/** `[key, value, key, value…]`: a map in RESP3, an array of pairs in RESP2, as for XREAD. */
export const keyed = (items: Reply[]): TaggedReply => ({ kind: 'keyed', items });

/** `[key, value…]` that annotate the next frame in RESP3, and vanish in RESP2. */
export const attribute = (items: Reply[]): TaggedReply => ({ kind: 'attribute', items });

/** Several frames in answer to one command, as for SUBSCRIBE. */
export const sequence = (items: Reply[]): TaggedReply => ({ kind: 'sequence', items });

/** `[a, b, a, b…]` as `[[a, b], [a, b]…]`. */
export function inPairs<T>(items: readonly T[]): [T, T][] {
  const all: [T, T][] = [];
  for (let i = 0; i < items.length; i += 2) all.push([items[i], items[i + 1]]);
  return all;
}

export const OK = status('OK');
export const NULL_ARRAY: TaggedReply = { kind: 'null-array' };
export const NO_REPLY = sequence([]);
