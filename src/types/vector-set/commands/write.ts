import { integerBetween, keyword } from '../../../kernel/commands/arguments';
import type { Handler } from '../../../kernel/commands/define';
import { error, wrongArity } from '../../../kernel/commands/errors';
import { editing } from '../../../kernel/commands/module-commands';
import { declareOptions, flag, lastOf, value } from '../../../kernel/commands/options';
import { REDUCE_MAY_GROW } from '../behaviours';
import { Projection } from '../projection';
import { BINARY, embed, F32, INT8 } from '../quantization';
import { Uids } from '../uids';
import { DEFAULT_LINK_FACTOR, MAX_LINK_FACTOR, MIN_LINK_FACTOR, VectorSet, type Shape } from '../vector-set';
import { badVector, dimensionMismatch, dimensionsOf, project, readVector } from './arguments';

const MAX_EFFORT = 1_000_000;
const QUANTIZATIONS = { noquant: F32, q8: INT8, bin: BINARY };

const ADD_OPTIONS = declareOptions(
  {
    cas: flag(),
    quantization: lastOf({ noquant: flag(), q8: flag(), bin: flag() }),
    ef: value((arg) => integerBetween(arg, 1, MAX_EFFORT, 'invalid EF')),
    m: value((arg) => integerBetween(arg, MIN_LINK_FACTOR, MAX_LINK_FACTOR, 'invalid M')),
    setattr: value(),
  },
  { unknown: () => error('invalid option after element') },
);

/** Checks a vector against the set that it is for, and reduces it. */
function fit(shape: Shape, asked: Omit<Shape, 'projection'>, values: Float32Array, isReduced: boolean): Float32Array {
  const { quantization, linkFactor, dimensions, projection } = shape;
  if (asked.quantization !== quantization) throw error('asked quantization mismatch with existing vector set');
  if (asked.linkFactor !== linkFactor) throw error('asked M value mismatch with existing vector set');
  if (isReduced && !projection && values.length === dimensions) {
    throw error('cannot add projection to existing set without projection');
  }
  if (asked.dimensions !== dimensions || isReduced !== !!projection) throw dimensionMismatch(values.length, dimensions);
  return projection ? project(projection, values) : values;
}

export const vadd: Handler = (client, args) => {
  const reduced = keyword(args[2]) === 'reduce' ? dimensionsOf(args[3]) : undefined;
  const { values, next } = readVector(args, reduced ? 4 : 2);
  if (reduced && reduced > values.length && !REDUCE_MAY_GROW.in(client.server)) throw badVector();
  if (next === args.length) throw wrongArity('VADD');
  const name = args[next];
  const { quantization = 'q8', m = DEFAULT_LINK_FACTOR, setattr } = ADD_OPTIONS.parse(client, args, next + 1);
  const asked = { dimensions: reduced ?? values.length, quantization: QUANTIZATIONS[quantization], linkFactor: m };
  return editing(client.db, args[1], () => {
    const found = client.db.find(args[1], VectorSet);
    const projection = reduced && !found ? Projection.create(values.length, reduced) : undefined;
    const set = found ?? client.db.put(args[1], new VectorSet({ ...asked, projection }));
    if (!found) client.server.get(Uids).of(set);
    const embedding = embed(asked.quantization, fit(set.shape, asked, values, !!reduced));
    const previous = set.elements.get(name);
    // An empty text removes the attributes of an element that was there, but a new element keeps it.
    const attributes = previous && setattr === '' ? undefined : (setattr ?? previous?.attributes);
    set.put({ name, id: set.lastId + 1, embedding, attributes });
    return !previous;
  });
};

export const vrem: Handler = ({ db }, [, key, name]) => {
  const set = db.find(key, VectorSet);
  if (!set?.delete(name)) return false;
  // No event is published, not even for the key's removal.
  if (set.isEmpty) db.remove(key);
  return true;
};

export const vsetattr: Handler = ({ db }, [, key, name, attributes]) => {
  const set = db.find(key, VectorSet);
  const element = set?.elements.get(name);
  if (element) set?.put({ ...element, attributes: attributes || undefined });
  return !!element;
};
