// What a client's parser would make of a reply. Undefined leaves a reply to the parser.
import { formatDouble, type Bytes, type Protocol, type Reply, type TaggedReply } from '../../src/core';

/** Where the clients' parsers differ. */
export interface Dialect {
  readonly text: (bytes: Bytes) => string | Buffer;
  /** These are for RESP3's types. */
  keepsBooleans?: boolean;
  /** Absent where a map is a flat array. */
  newMap?(): Record<string, unknown>;
  double?(value: number, text: Bytes | undefined): unknown;
}

const { isArray } = Array;

const MAX_EXACT = 2 ** 52;

/** A line of MONITOR, which goes to the user's own callback, or one that RESP would change. */
const UNUSUAL_STATUS = /^\d|[\r\n]/;

function toValues(items: Reply[], protocol: Protocol, dialect: Dialect): unknown[] | undefined {
  const { length } = items;
  const { text } = dialect;
  const values = new Array<unknown>(length);
  for (let i = 0; i < length; i++) {
    const item = items[i];
    if ((values[i] = typeof item === 'string' ? text(item) : toValue(item, protocol, dialect)) === undefined)
      return undefined;
  }
  return values;
}

/** Fills a map as it goes, since most of a large reply may be maps. */
function toObject(items: Reply[], protocol: Protocol, dialect: Dialect): unknown {
  const { text } = dialect;
  const object = dialect.newMap!();
  for (let i = 0; i < items.length; i += 2) {
    const key = items[i];
    const item = items[i + 1];
    const name = typeof key === 'string' ? text(key) : toValue(key, protocol, dialect);
    const value = typeof item === 'string' ? text(item) : toValue(item, protocol, dialect);
    if (name === undefined || value === undefined) return undefined;
    object[name as string] = value;
  }
  return object;
}

/** The core has the same, but under Jest its arrays are not the test's own. */
function inPairs(values: unknown[]): unknown[][] {
  const pairs = [];
  for (let i = 0; i < values.length; i += 2) pairs.push([values[i], values[i + 1]]);
  return pairs;
}

export function toValue(reply: Reply, protocol: Protocol, dialect: Dialect): unknown {
  if (typeof reply !== 'object') {
    if (typeof reply === 'string') return dialect.text(reply);
    // The parsers round large integers in their own ways, and no integer is a negative zero.
    if (typeof reply === 'number')
      return reply > -MAX_EXACT && reply < MAX_EXACT && reply % 1 === 0 ? reply + 0 : undefined;
    if (typeof reply === 'boolean') return protocol === 3 && dialect.keepsBooleans ? reply : +reply;
    return undefined;
  }
  if (reply === null) return null;
  if (isArray(reply)) return toValues(reply, protocol, dialect);
  const tagged = reply as TaggedReply;
  switch (tagged.kind) {
    case 'status':
      return tagged.text !== 'OK' && UNUSUAL_STATUS.test(tagged.text) ? undefined : dialect.text(tagged.text);
    case 'double':
      if (protocol === 3) return dialect.double?.(tagged.value, tagged.text);
      return dialect.text(tagged.text ?? formatDouble(tagged.value));
    case 'map':
    case 'pairs':
    case 'keyed': {
      const { kind, items } = tagged;
      if (protocol === 3 && kind !== 'pairs' && dialect.newMap) return toObject(items, protocol, dialect);
      const values = toValues(items, protocol, dialect);
      return values && kind === (protocol === 2 ? 'keyed' : 'pairs') ? inPairs(values) : values;
    }
    case 'set':
      return toValues(tagged.items, protocol, dialect);
    case 'verbatim':
      return dialect.text(tagged.text);
    case 'null-array':
      return null;
    default:
      return undefined;
  }
}
