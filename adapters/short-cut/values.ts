// What the core's parser would make of an argument, and a client's of a reply. Undefined leaves a reply to the parser.
import {
  formatDouble,
  fromBuffer,
  fromText,
  type Bytes,
  type Protocol,
  type Reply,
  type TaggedReply,
} from '../../src/core';

/** Where the clients' parsers differ. */
export interface Dialect {
  text(bytes: Bytes): string | Buffer;
  /** These are for RESP3's types. */
  keepsBooleans?: boolean;
  map?(keysAndValues: unknown[]): unknown;
  double?(value: number, text: Bytes | undefined): unknown;
}

const { isArray } = Array;
const { isSafeInteger } = Number;

/** A line of MONITOR, which goes to the user's own callback, or one that RESP would change. */
const UNUSUAL_STATUS = /^\d|[\r\n]/;

function toValues(items: Reply[], protocol: Protocol, dialect: Dialect): unknown[] | undefined {
  const values = new Array<unknown>(items.length);
  for (let i = 0; i < items.length; i++) {
    const item = items[i];
    const value = typeof item === 'string' ? dialect.text(item) : toValue(item, protocol, dialect);
    if (value === undefined) return undefined;
    values[i] = value;
  }
  return values;
}

/** The core has the same, but under Jest its arrays are not the test's own. */
function inPairs(values: unknown[]): unknown[][] {
  const pairs = [];
  for (let i = 0; i < values.length; i += 2) pairs.push([values[i], values[i + 1]]);
  return pairs;
}

function taggedValue(reply: TaggedReply, protocol: Protocol, dialect: Dialect): unknown {
  switch (reply.kind) {
    case 'status':
      return reply.text !== 'OK' && UNUSUAL_STATUS.test(reply.text) ? undefined : dialect.text(reply.text);
    case 'set':
      return toValues(reply.items, protocol, dialect);
    case 'map':
    case 'pairs':
    case 'keyed': {
      const values = toValues(reply.items, protocol, dialect);
      if (!values) return undefined;
      if (protocol === 2) return reply.kind === 'keyed' ? inPairs(values) : values;
      return reply.kind === 'pairs' ? inPairs(values) : dialect.map?.(values);
    }
    case 'double':
      if (protocol === 3) return dialect.double?.(reply.value, reply.text);
      return dialect.text(reply.text ?? formatDouble(reply.value));
    case 'verbatim':
      return dialect.text(reply.text);
    case 'null-array':
      return null;
    default:
      return undefined;
  }
}

export function toValue(reply: Reply, protocol: Protocol, dialect: Dialect): unknown {
  if (typeof reply === 'string') return dialect.text(reply);
  // The parsers round large integers in their own ways, and no integer is a negative zero.
  if (typeof reply === 'number') return isSafeInteger(reply * 2) && isSafeInteger(reply) ? reply + 0 : undefined;
  if (reply === null) return null;
  if (typeof reply === 'boolean') return protocol === 3 && dialect.keepsBooleans ? reply : +reply;
  if (isArray(reply)) return toValues(reply, protocol, dialect);
  return typeof reply === 'object' && 'kind' in reply ? taggedValue(reply, protocol, dialect) : undefined;
}

export const toBytes = (arg: string | Buffer): Bytes => (typeof arg === 'string' ? fromText(arg) : fromBuffer(arg));
