// JSON.parse needs no warm-up, so it reads a text several times as fast as our own parser does at first.
import type { Bytes } from '../../protocol/reply';
import { keepModel, modelAt } from './models';
import { Members } from './object';
import type { Json } from './value';

/** What JSON.parse would lose: that a whole number is a float, the last digits of a long one, or a numeral's place. */
const LOSSY = /\d(?:\.0|e\d+)[,\]}]|[:,[]-?\d{16}|"\d+":/;

const { isArray } = Array;
const { keys, values } = Object;
const { parse } = JSON;

/** For an array or an object that is spelt as it would be printed. Undefined if this cannot read it exactly. */
export const parseNatively = (text: Bytes): Json | undefined =>
  LOSSY.test(text) ? undefined : convert(parse(text) as object, 1);

function convert(container: object, depth: number): Json {
  const children: unknown[] = isArray(container) ? container : values(container);
  for (let i = 0; i < children.length; i++) {
    const child = children[i];
    if (typeof child === 'number') children[i] = child % 1 === 0 ? BigInt(child) : child;
    else if (typeof child === 'object' && child !== null) children[i] = convert(child, depth + 1);
  }
  return children === container
    ? (children as Json[])
    : new Members(shared(keys(container), depth), children as Json[]);
}

function shared(names: Bytes[], depth: number): readonly Bytes[] {
  const model = modelAt(depth);
  let isSame = model.length === names.length;
  for (let i = 0; isSame && i < names.length; i++) isSame = names[i] === model[i];
  if (isSame) return model;
  keepModel(depth, names);
  return names;
}
