import type { Client } from '../../../kernel/client';
import { noSuchKey } from '../../../kernel/commands/errors';
import { declareOptions, flag } from '../../../kernel/commands/options';
import { record } from '../../../kernel/commands/record';
import { double, type Bytes, type Reply } from '../../../protocol/reply';
import { MAX_INDEX, SparseArray, type Slice } from '../array';
import { indexReply } from './arguments';

// Redis reports how much it has allocated, which depends on an array's past. These figures are for one that only grew.
const SLICES_IN_BLOCK = 2048;
const LEAST_CAPACITY = 4;

const OPTIONS = declareOptions({ full: flag({ once: true }) });

const roomFor = (count: number, least: number): number => Math.max(2 ** Math.ceil(Math.log2(count)), least);
const sum = (numbers: number[]): number => numbers.reduce((total, each) => total + each, 0);

function directoryFacts({ slices, sliceSize, length }: SparseArray): Record<string, Reply> {
  const blockSize = sliceSize * SLICES_IN_BLOCK;
  const isFlat = length <= blockSize;
  const blocks = isFlat ? 0 : new Set(slices.map(({ indexes }) => BigInt(indexes[0]) / BigInt(blockSize))).size;
  return {
    'directory-size': isFlat ? roomFor(Number(length) / sliceSize, 1) : roomFor(blocks, LEAST_CAPACITY),
    'super-dir-entries': blocks,
  };
}

function sliceFacts({ slices }: SparseArray, mostInSparse: number): Record<string, Reply> {
  const dense = slices.filter(({ values }) => values.length > mostInSparse);
  const sparse = slices.filter(({ values }) => values.length <= mostInSparse);
  const spanOf = ({ indexes }: Slice): number => Number(BigInt(indexes[indexes.length - 1]) - BigInt(indexes[0])) + 1;
  const denseRoom = sum(dense.map((slice) => roomFor(spanOf(slice), LEAST_CAPACITY)));
  const sparseRoom = sum(sparse.map(({ values }) => Math.min(roomFor(values.length, LEAST_CAPACITY), mostInSparse)));
  return {
    'dense-slices': dense.length,
    'sparse-slices': sparse.length,
    'avg-dense-size': double(denseRoom / (dense.length || 1)),
    'avg-dense-fill': double(sum(dense.map(({ values }) => values.length)) / (denseRoom || 1)),
    'avg-sparse-size': double(sparseRoom / (sparse.length || 1)),
  };
}

export function arinfo(client: Client, args: Bytes[]): Reply {
  const { full } = OPTIONS.parse(client, args, 2);
  const array = client.db.read(args[1], SparseArray);
  if (!array) throw noSuchKey();
  return record({
    count: array.count,
    len: indexReply(array.length),
    'next-insert-index': array.nextIndex > MAX_INDEX ? 0 : indexReply(array.nextIndex),
    slices: array.slices.length,
    ...directoryFacts(array),
    'slice-size': array.sliceSize,
    ...(full && sliceFacts(array, client.server.config['array-sparse-kmax'])),
  });
}
