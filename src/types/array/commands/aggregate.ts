import { parseInfinity } from '../../../data/float';
import { parseInt64, toInt64, type Int64 } from '../../../data/integer';
import {
  addLongDoubles,
  formatSignificant,
  isLess,
  parseLongDouble,
  truncate,
  type Finite,
} from '../../../data/long-double';
import type { Client } from '../../../kernel/client';
import { keyword } from '../../../kernel/commands/arguments';
import { error, wrongArity } from '../../../kernel/commands/errors';
import type { Bytes, Reply } from '../../../protocol/reply';
import { SparseArray } from '../array';
import { arrayIndex } from './arguments';

/** A JavaScript number stands for what it holds exactly: a small integer, -0, an infinity or NaN. */
type Term = number | Finite;

const finite = (term: Term): Finite => (typeof term === 'number' ? { mantissa: BigInt(term), exponent: 0 } : term);
const isSpecial = (term: Term): boolean => typeof term === 'number' && !Number.isFinite(term);
const signOf = (term: Term): number => (typeof term === 'number' ? term : term.mantissa < 0n ? -1 : 1);

function toTerm(text: Bytes): Term | undefined {
  const integer = parseInt64(text);
  if (typeof integer === 'number') return integer;
  const value = parseLongDouble(text);
  if (value === 'infinite') return parseInfinity(text);
  return value?.mantissa === 0n ? (text[0] === '-' ? -0 : 0) : value;
}

function add(a: Term, b: Term): Term {
  if (isSpecial(a) || isSpecial(b)) return signOf(a) + signOf(b);
  if (typeof a === 'number' && typeof b === 'number' && Number.isSafeInteger(a + b)) return a + b;
  const sum = addLongDoubles(finite(a), finite(b));
  return sum === 'infinite' ? signOf(b) * Infinity : sum.mantissa === 0n ? 0 : sum;
}

function isBelow(a: Term, b: Term): boolean {
  if (isSpecial(a) || isSpecial(b) || (typeof a === 'number' && typeof b === 'number')) return signOf(a) < signOf(b);
  return isLess(finite(a), finite(b));
}

function format(term: Term): Bytes {
  if (typeof term !== 'number') return formatSignificant(term);
  return Object.is(term, -0) ? '-0' : `${term}`.replace('Infinity', 'inf').toLowerCase();
}

/** A fraction is cut off, and a number beyond 64 bits does not count. */
function toBits(text: Bytes): Int64 | undefined {
  const term = toTerm(text);
  return term === undefined || isSpecial(term) ? undefined : toInt64(truncate(finite(term)));
}

type Operation = (values: Bytes[], operand: Bytes) => Reply;

const arithmetic =
  (combine: (a: Term, b: Term) => Term): Operation =>
  (values) => {
    const terms = values.map(toTerm).filter((term) => term !== undefined);
    return terms.length > 0 ? format(terms.reduce(combine)) : null;
  };

const bitwise =
  (combine: (a: bigint, b: bigint) => bigint): Operation =>
  (values) => {
    const words = values.map(toBits).filter((word) => word !== undefined);
    return words.length > 0 ? (toInt64(words.map(BigInt).reduce(combine)) as Int64) : null;
  };

const OPERATIONS = new Map<string, Operation>([
  ['sum', arithmetic(add)],
  ['min', arithmetic((least, next) => (isBelow(next, least) ? next : least))],
  ['max', arithmetic((greatest, next) => (isBelow(greatest, next) ? next : greatest))],
  ['and', bitwise((a, b) => a & b)],
  ['or', bitwise((a, b) => a | b)],
  ['xor', bitwise((a, b) => a ^ b)],
  ['match', (values, operand) => values.filter((value) => value === operand).length],
  ['used', (values) => values.length],
]);

export function arop({ db }: Client, args: Bytes[]): Reply {
  const [from, to] = [arrayIndex(args[2]), arrayIndex(args[3])];
  const name = keyword(args[4]);
  const operation = OPERATIONS.get(name);
  if (!operation) throw error('unknown operation');
  if (name === 'match' && args.length !== 6) throw error('MATCH requires a value argument');
  if (name !== 'match' && args.length !== 5) throw wrongArity('arop');
  const values: Bytes[] = [];
  const [low, high] = from < to ? [from, to] : [to, from];
  db.read(args[1], SparseArray)?.scan(low, high, (value) => void values.push(value));
  return operation(values, args[5]);
}
