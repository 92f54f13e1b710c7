import { formatGeneral } from '../../../data/printf';
import type { Bytes } from '../../../protocol/reply';
import type { Json } from '../../../types/json/value';
import { fail, parsePadded } from '../arguments';

/** All that a JSONPath selected, from dialect 3 on. It is shown whole, but only its first value is computed with. */
export class Selection {
  constructor(
    readonly first: Value,
    readonly all: Json[],
    /** Before dialect 3 a SORTABLE field shows its first value alone, but a copy of it shows all. */
    readonly isCopy = false,
  ) {}
}

/** What a column of a result holds. */
export type Value = Bytes | number | null | Value[] | Selection;

type Plain = Exclude<Value, Selection>;

export const plain = (value: Value): Plain => (value instanceof Selection ? (value.first as Plain) : value);

/** `%.<digits>g`, which also spells what is not finite. */
export function formatDigits(value: number, digits: number): Bytes {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'nan' : value > 0 ? 'inf' : '-inf';
  // JavaScript rounds an exact half another way, and spells large and small numbers differently.
  const size = Math.abs(value);
  if (digits > 12 || size < 1e-4 || size >= 10 ** (digits - 1)) return formatGeneral(value, digits);
  const longer = value.toPrecision(digits + 1);
  const mayBeHalf = longer.endsWith('5') && Number(longer) === value;
  return mayBeHalf ? formatGeneral(value, digits) : `${Number(value.toPrecision(digits))}`;
}

export function formatNumber(value: number): Bytes {
  if (Number.isSafeInteger(value)) return `${value}`;
  return Number.isInteger(value) && Math.abs(value) < 2 ** 63 ? `${BigInt(value)}` : formatDigits(value, 12);
}

export function toNumber(value: Value | undefined): number | undefined {
  if (typeof value === 'number') return value;
  if (typeof value === 'string') return parsePadded(value);
  return value instanceof Selection ? toNumber(value.first) : undefined;
}

export function toBytes(value: Value): Bytes {
  const simple = plain(value);
  return typeof simple === 'string' ? simple : typeof simple === 'number' ? formatNumber(simple) : '';
}

/** A selection never is, as in Redis. */
export function isTrue(value: Value): boolean {
  return typeof value === 'number' ? value !== 0 : value !== null && !(value instanceof Selection) && value.length > 0;
}

export const refuseText = (text: Value): never =>
  fail(`Error converting string '${typeof text === 'string' ? text : '(null)'}' to number`);

const order = <T>(a: T, b: T): number => (a < b ? -1 : a > b ? 1 : 0);

/** Null comes first. Beside a number, a text counts as one; if it is none, `onText` may throw, or both are texts. */
export function compareValues(left: Value, right: Value, onText?: (text: Value) => void): number {
  if (typeof left === typeof right && typeof left !== 'object') return order(left, right);
  // Beside a text, Redis takes several values for none.
  if (left instanceof Selection && typeof right === 'string') return order('', right);
  if (right instanceof Selection && typeof left === 'string') return order(left, '');
  const [a, b] = [plain(left), plain(right)];
  if (a === null || b === null) return a === b ? 0 : a === null ? -1 : 1;
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length > 0 && b.length > 0 ? compareValues(a[0], b[0], onText) : a.length - b.length;
  }
  if (typeof a === 'number' || typeof b === 'number') {
    const [x, y] = [toNumber(a), toNumber(b)];
    if (x !== undefined && y !== undefined) return order(x, y);
    onText?.(x === undefined ? a : b);
  }
  return order(toBytes(a), toBytes(b));
}
