import { toBuffer } from '../../protocol/bytes';
import { ReplyError, type Bytes, type Reply } from '../../protocol/reply';
import { locate, MAX_CHUNK_BYTES } from '../sketch-common/chunks';
import { CuckooFilter, nextPowerOfTwo, type CuckooShape } from './filter';

// The form of CF.SCANDUMP: a header, then each table. The header has items, buckets, deletions and tables as u64, then
// the bucket size, the most iterations and the expansion as u16, all little-endian.
const HEADER_BYTES = 38;
const MAX_TABLES = 2 ** 16;

function writeHeader({ count, deletions, tables, shape }: CuckooFilter): Buffer {
  const header = Buffer.alloc(HEADER_BYTES);
  let at = 0;
  for (const wide of [count, shape.bucketCount, deletions, tables.length])
    at = header.writeBigInt64LE(BigInt(wide), at);
  for (const narrow of [shape.bucketSize, shape.maxIterations, shape.expansion]) at = header.writeUInt16LE(narrow, at);
  return header;
}

export function readHeader(header: Buffer): CuckooFilter {
  if (header.length !== HEADER_BYTES) throw new ReplyError('Invalid header');
  const [count, bucketCount, deletions, tableCount] = [0, 8, 16, 24].map((at) => Number(header.readBigInt64LE(at)));
  const [bucketSize, maxIterations, expansion] = [32, 34, 36].map((at) => header.readUInt16LE(at));
  return Object.assign(filterOf({ bucketCount, bucketSize, maxIterations, expansion }, tableCount), {
    count,
    deletions,
  });
}

/** An empty filter, from a description that came from outside. Throws a ReplyError if that makes no sense. */
export function filterOf(shape: CuckooShape, tableCount: number): CuckooFilter {
  const { bucketCount, bucketSize, maxIterations, expansion } = shape;
  const isSound =
    [bucketCount, bucketSize, maxIterations, tableCount].every((number) => number > 0) &&
    [bucketCount, expansion].every((number) => number === nextPowerOfTwo(number)) &&
    Math.max(bucketSize, maxIterations, expansion) < 2 ** 16 &&
    tableCount <= (expansion === 0 ? 1 : MAX_TABLES);
  if (!isSound) throw new ReplyError("Couldn't create filter!");
  return new CuckooFilter(shape, tableCount);
}

/** The next position and the chunk at this one. A filter without items has no chunks. */
export function dumpChunk(filter: CuckooFilter, position: number): Reply {
  if (filter.count === 0) return [0, null];
  if (position === 0) return [1, writeHeader(filter)];
  const place = locate(filter.tables, position - 1);
  if (!place) return [0, null];
  const [table, offset] = place;
  const chunk = table.length <= MAX_CHUNK_BYTES ? table.slice() : table.slice(offset, offset + MAX_CHUNK_BYTES);
  return [position + chunk.length, chunk];
}

/** Puts back a chunk, given the position that `dumpChunk` returned with it. */
export function loadChunk(filter: CuckooFilter, position: number, chunk: Bytes): void {
  const place = chunk === '' ? undefined : locate(filter.tables, position - chunk.length - 1);
  if (!place || place[1] + chunk.length > place[0].length) throw new ReplyError("Couldn't load chunk!");
  place[0].set(toBuffer(chunk), place[1]);
}
