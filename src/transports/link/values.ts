// A structured clone by way of JSON. V8's own would lose tickets and Buffers, and under Jest it would make its arrays
// and maps outside the test's realm.
import { kindOf } from '../../data/plain/text';
import { misuse } from '../../data/usage';
import { fromBuffer, toBuffer } from '../../protocol/bytes';
import { inPairs } from '../../protocol/reply';

/** What JSON has no word for is a list that begins with its kind. */
export type Packed = string | number | boolean | null | Packed[];

/** Numbers the objects that stand for something which the host keeps. */
export interface Tickets {
  numberOf(value: object): number | undefined;
  /** Gives the ticket with this number, of which `copy` has just arrived. */
  take(number: number, copy: object): object;
}

const MAX_DEPTH = 1000;
/** A seed may give a vector as any of these. */
const NUMBER_LISTS = new Map<unknown, new (items: number[]) => object>(
  [Float32Array, Float64Array, Int8Array, Int16Array, Int32Array, Uint16Array, Uint32Array].map((List) => [
    List.name,
    List,
  ]),
);

export function pack(value: unknown, tickets: Tickets, depth = 0): Packed {
  if (typeof value === 'string' || typeof value === 'boolean' || value === null) return value;
  if (typeof value === 'number')
    return Object.is(value, -0) ? ['Number', '-0'] : Number.isFinite(value) ? value : ['Number', `${value}`];
  if (depth > MAX_DEPTH)
    throw misuse(`a value that is nested over ${MAX_DEPTH} deep cannot be sent to a server in another process`);
  const all = (items: Iterable<unknown>): Packed[] => Array.from(items, (item) => pack(item, tickets, depth + 1));
  const kind = kindOf(value);
  switch (kind) {
    case 'Undefined':
      return [kind];
    case 'BigInt':
      return [kind, `${value}`];
    case 'URL':
      return `${value}`;
    case 'Date':
      return [kind, ...all([Number(value)])];
    case 'RegExp':
      return [kind, (value as RegExp).source, (value as RegExp).flags];
    case 'Error':
      return [kind, (value as Error).name, (value as Error).message];
    case 'Array':
    case 'Set':
      return [kind, ...all(value as Iterable<unknown>)];
    case 'Map':
      return [kind, ...all([...(value as Map<unknown, unknown>)].flat())];
    case 'Object': {
      const fields: Packed = [kind, ...all(Object.entries(value as object).flat())];
      const number = tickets.numberOf(value as object);
      return number === undefined ? fields : ['Ticket', number, fields];
    }
    case 'Uint8Array':
      return ['Bytes', fromBuffer(value as Uint8Array)];
    default:
      if (NUMBER_LISTS.has(kind)) return [kind, ...all(value as Iterable<number>)];
      throw misuse(`a ${kind} cannot be sent to a server in another process`);
  }
}

const toError = (name: string, message: string): Error =>
  name === 'TypeError' ? new TypeError(message) : Object.assign(new Error(message), name === 'Error' ? {} : { name });

export function unpack(packed: Packed, tickets: Tickets): unknown {
  if (typeof packed !== 'object' || packed === null) return packed;
  const items = packed.slice(1).map((item) => unpack(item, tickets));
  const [first, second] = items as string[];
  switch (packed[0]) {
    case 'Number':
      return Number(first);
    case 'BigInt':
      return BigInt(first);
    case 'Date':
      return new Date(first);
    case 'RegExp':
      return new RegExp(first, second);
    case 'Error':
      return toError(first, second);
    case 'Bytes':
      return toBuffer(first);
    case 'Array':
      return items;
    case 'Set':
      return new Set(items);
    case 'Map':
      return new Map(inPairs(items));
    case 'Object':
      return Object.fromEntries(inPairs(items));
    case 'Ticket':
      return tickets.take(items[0] as number, items[1] as object);
    default: {
      const List = NUMBER_LISTS.get(packed[0]);
      return List && new List(items as number[]);
    }
  }
}
