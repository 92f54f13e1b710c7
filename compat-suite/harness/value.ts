import { fromBuffer, fromText } from '../../src/protocol/bytes';
import { quote } from '../../src/protocol/inline';

/** A reply or a JavaScript result, with nothing lost. `type` is its RESP prefix, or empty for text shown as it is. */
export type Value = Scalar | Aggregate;

export interface Scalar {
  type: string;
  text: string;
}

export interface Aggregate {
  type: string;
  items: Value[];
}

export const bare = (text: string): Scalar => ({ type: '', text });
const bulk = (text: string): Scalar => ({ type: '$', text });
export const isScalar = (value: Value): value is Scalar => 'text' in value;
export const isError = (value: Value): boolean => value.type === '-';
export const isMap = (value: Value): boolean => value.type === '%' || value.type === '|';

export function inPairs<T>(items: T[]): T[][] {
  return Array.from({ length: items.length / 2 }, (_, i) => items.slice(2 * i, 2 * i + 2));
}

/** One line of ASCII that differs whenever the values do. */
export function show(value: Value): string {
  const { type } = value;
  if (isScalar(value)) {
    if (type === '$') return quote(value.text);
    if (type === '=' || type === 'Buffer') return type + quote(value.text);
    return (type === ':' ? '' : type) + value.text.replace(/[^ -~]+/g, (bytes) => quote(bytes).slice(1, -1));
  }
  const items = value.items.map(show);
  if (!isMap(value)) return `${type === '*' ? '' : type}[${items.join(', ')}]`;
  const entries = inPairs(items).map((pair) => pair.join(': '));
  return `${type === '%' ? '' : type}{${entries.join(', ')}}`;
}

function convert(result: unknown, convertLeaf: (leaf: string | Buffer | Error) => Value): Value {
  if (typeof result === 'string' || Buffer.isBuffer(result) || result instanceof Error) return convertLeaf(result);
  if (typeof result === 'number') return { type: ':', text: `${result}` };
  if (typeof result === 'bigint') return { type: '(', text: `${result}` };
  if (typeof result !== 'object' || result === null) return bare(String(result));
  const all = (items: Iterable<unknown>) => Array.from(items, (item) => convert(item, convertLeaf));
  if (Array.isArray(result)) return { type: '*', items: all(result) };
  if (result instanceof Set) return { type: 'Set', items: all(result) };
  if (result instanceof Map) return { type: 'Map', items: all(result) };
  if (result instanceof String) return convertLeaf(String(result));
  return { type: '%', items: Object.entries(result).flatMap(([key, item]) => [bulk(fromText(key)), ...all([item])]) };
}

/** What an application sees: a string differs from a Buffer, and an error has a class. */
export function fromResult(result: unknown): Value {
  return convert(result, (leaf) => {
    if (leaf instanceof Error) return { type: '-', text: fromText(`${leaf.constructor.name}: ${leaf.message}`) };
    return typeof leaf === 'string' ? bulk(fromText(leaf)) : { type: 'Buffer', text: fromBuffer(leaf) };
  });
}

/** A reply from a client that was told to give strings as Buffers and numbers as strings, so that none is rounded. */
export function fromExactReply(reply: unknown): Value {
  return convert(reply, (leaf) => {
    if (leaf instanceof Error) return { type: '-', text: fromText(leaf.message) };
    return typeof leaf === 'string' ? { type: ':', text: fromText(leaf) } : bulk(fromBuffer(leaf));
  });
}
