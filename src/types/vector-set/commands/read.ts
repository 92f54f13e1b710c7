import { integer, keyword } from '../../../kernel/commands/arguments';
import type { Handler } from '../../../kernel/commands/define';
import { error } from '../../../kernel/commands/errors';
import { facts } from '../../../kernel/commands/module-commands';
import { sampleIndexes } from '../../../kernel/commands/sampling';
import { fromBuffer } from '../../../protocol/bytes';
import { double, NULL_ARRAY, status, type Reply } from '../../../protocol/reply';
import { INT8 } from '../quantization';
import { Uids } from '../uids';
import { VectorSet } from '../vector-set';

export const vcard: Handler = ({ db }, [, key]) => db.read(key, VectorSet)?.elements.size ?? 0;

export const vismember: Handler = ({ db }, [, key, name]) => db.read(key, VectorSet)?.elements.has(name) ?? false;

export const vgetattr: Handler = ({ db }, [, key, name]) =>
  db.read(key, VectorSet)?.elements.get(name)?.attributes ?? null;

export const vdim: Handler = ({ db }, [, key]) => {
  const set = db.read(key, VectorSet);
  if (!set) throw error('key does not exist');
  return set.shape.dimensions;
};

function doubles(vector: Float32Array): Reply[] {
  const replies: Reply[] = [];
  for (let i = 0; i < vector.length; i++) replies.push(double(vector[i]));
  return replies;
}

export const vemb: Handler = ({ db }, args) => {
  for (let i = 3; i < args.length; i++) if (keyword(args[i]) !== 'raw') throw error('invalid option');
  const set = db.read(args[1], VectorSet);
  const element = set?.elements.get(args[2]);
  if (!set || !element) return null;
  if (args.length === 3) return doubles(set.vectorOf(element));
  const { quantization } = set.shape;
  const { norm, range } = element.embedding;
  const raw = [status(quantization.name), fromBuffer(set.rawOf(element)), double(norm)];
  return quantization === INT8 ? [...raw, double(range)] : raw;
};

export const vinfo: Handler = ({ db, server }, [, key]) => {
  const set = db.read(key, VectorSet);
  if (!set) return NULL_ARRAY;
  const { quantization, linkFactor, dimensions, projection } = set.shape;
  return facts({
    'quant-type': status(quantization.name),
    'hnsw-m': linkFactor,
    'vector-dim': dimensions,
    'projection-input-dim': projection?.inputDimensions ?? 0,
    size: set.elements.size,
    'max-level': 0,
    'attributes-count': set.attributeCount,
    'vset-uid': server.get(Uids).of(set),
    'hnsw-max-node-uid': set.lastId,
  });
};

export const vrandmember: Handler = ({ db, server }, args) => {
  const count = args.length === 3 ? integer(args[2], 'COUNT value is not an integer') : undefined;
  if (count === 0) return [];
  const elements = db.read(args[1], VectorSet)?.elements;
  if (count === undefined) return elements ? elements.keyAt(server.random.below(elements.size)) : null;
  if (!elements) return [];
  return sampleIndexes(server.random, count, elements.size)?.map((slot) => elements.keyAt(slot)) ?? elements.keys();
};
