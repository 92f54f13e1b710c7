// Attributes are never checked to be JSON. A filter reads only as far as the field it wants, and loosely.
import { parseLenientDouble } from '../../../data/float';
import type { Bytes } from '../../../protocol/reply';
import { MAX_NUMBER_LENGTH, type Operand } from './operands';
import { Scanner } from './scanner';

const NUMBER = /[-+.\deE]+/y;
const WORD = /true|false|null/y;
const WHOLE_WORD = /(true|false|null)(?![^ \t-\r,\]}])/y;
const ESCAPE = /\\([^])/g;
const ESCAPES: Record<string, string | undefined> = { n: '\n', r: '\r', t: '\t' };

/** Bounds the recursion. */
const MAX_DEPTH = 1000;

/** A member of the outermost object. Undefined if it is missing, unreadable, or an object itself. */
export function fieldOf(attributes: Bytes, name: Bytes): Operand | undefined {
  const scanner = new Scanner(attributes);
  if (!scanner.take('{')) return undefined;
  do {
    const found = scanner.peek() === '"' ? scanner.quoted() : undefined;
    if (found === undefined || !scanner.take(':')) return undefined;
    if (found === name) return readValue(scanner, 0);
  } while (skipValue(scanner) && scanner.take(','));
  return undefined;
}

function skipValue(scanner: Scanner): boolean {
  const first = scanner.peek();
  if (first === '"') return scanner.quoted() !== undefined;
  if (first !== '[' && first !== '{') return (scanner.match(NUMBER) ?? scanner.match(WORD)) !== undefined;
  const closer = first === '[' ? ']' : '}';
  for (let depth = 0, next: string | undefined = first; next !== undefined; next = scanner.peek()) {
    if (next === '"') scanner.quoted();
    else scanner.at++;
    if (next === first) depth++;
    else if (next === closer && --depth === 0) return true;
  }
  return false;
}

function readValue(scanner: Scanner, depth: number): Operand | undefined {
  const first = scanner.peek() ?? '';
  if (first === '"') return scanner.quoted()?.replace(ESCAPE, (_, letter: string) => ESCAPES[letter] ?? letter);
  if (first === '[') return depth < MAX_DEPTH ? readList(scanner, depth + 1) : undefined;
  if (first === '-' || first === '+' || (first >= '0' && first <= '9')) {
    const number = scanner.match(NUMBER) as Bytes;
    return number.length > MAX_NUMBER_LENGTH ? undefined : parseLenientDouble(number);
  }
  const word = scanner.match(WHOLE_WORD);
  return word === undefined ? undefined : word === 'null' ? null : +(word === 'true');
}

function readList(scanner: Scanner, depth: number): Operand[] | undefined {
  const items: Operand[] = [];
  scanner.at++;
  if (scanner.take(']')) return items;
  do {
    const item = readValue(scanner, depth);
    if (item === undefined) return undefined;
    items.push(item);
  } while (scanner.take(','));
  return scanner.take(']') ? items : undefined;
}
