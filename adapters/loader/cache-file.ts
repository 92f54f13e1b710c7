// A file of V8's compiled code for one package: a checksum, the length of an index in JSON, the index, and the code.
// V8 runs whatever it is given, so a file counts only if it is whole and nobody else could have written it.
import { builtin, fs, path } from './host';

export interface CachedCode {
  /** The checksum of the text that was compiled. */
  source: number;
  code: Buffer;
}

export interface CacheFile {
  /** How often it has been written since one of its sources last changed. */
  writes: number;
  /** By the path of the source. */
  scripts: Map<string, CachedCode>;
}

type Index = [writes: number, scripts: [file: string, source: number, length: number][]];

const { Buffer } = builtin('node:buffer') as typeof import('node:buffer');
const HEAD_BYTES = 8;

/** V8 would copy code that does not start at a multiple of eight. */
const aligned = (offset: number): number => offset + (-offset & 7);

export const checksum = (data: string | Buffer): number =>
  (builtin('node:zlib') as typeof import('node:zlib')).crc32(data);

/** Windows has no user ids, and leaves this to the folder's access list. */
const isOurs = ({ uid }: { uid: number }): boolean => uid === (process.geteuid?.() ?? uid);

function readOwnFile(file: string): Buffer | undefined {
  const descriptor = fs.openSync(file, 'r');
  try {
    return isOurs(fs.fstatSync(descriptor)) ? fs.readFileSync(descriptor) : undefined;
  } finally {
    fs.closeSync(descriptor);
  }
}

/** A file that is missing, damaged or another user's is as good as an empty one. */
export function readCacheFile(file: string): CacheFile {
  const scripts = new Map<string, CachedCode>();
  try {
    const bytes = fs.existsSync(file) && readOwnFile(file);
    if (!bytes || bytes.readUInt32LE(0) !== checksum(bytes.subarray(4))) return { writes: 0, scripts };
    let at = HEAD_BYTES + bytes.readUInt32LE(4);
    const [writes, entries] = JSON.parse(bytes.toString('utf8', HEAD_BYTES, at)) as Index;
    for (const [name, source, length] of entries) {
      at = aligned(at);
      scripts.set(name, { source, code: bytes.subarray(at, (at += length)) });
    }
    return { writes, scripts };
  } catch {
    return { writes: 0, scripts };
  }
}

function encode({ writes, scripts }: CacheFile): Buffer {
  const index: Index = [writes, Array.from(scripts, ([name, { source, code }]) => [name, source, code.length])];
  const text = Buffer.from(JSON.stringify(index));
  const parts = [Buffer.alloc(HEAD_BYTES), text, ...Array.from(scripts.values(), ({ code }) => code)];
  const bytes = Buffer.concat(parts.map((part) => Buffer.concat([part], aligned(part.length))));
  bytes.writeUInt32LE(text.length, 4);
  bytes.writeUInt32LE(checksum(bytes.subarray(4)), 0);
  return bytes;
}

/** Where the compiled code of the packages under this `node_modules` is kept. */
export const cacheFolderIn = (nodeModules: string): string => [nodeModules, '.cache', 'redis-double'].join(path.sep);

/** Replaces the file in one step, or leaves it as it is. `update` is called only if there is somewhere to write. */
export function updateCacheFile(file: string, update: (contents: CacheFile) => void): void {
  const draft = `${file}.${process.pid}.${process.hrtime.bigint()}`;
  try {
    // Folders made by root in a container would be in the way of the project's owner.
    if (!isOurs(fs.statSync(path.join(file, '../../..')))) return;
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(draft, '', { flag: 'wx', mode: 0o600 });
  } catch {
    return;
  }
  try {
    const contents = readCacheFile(file);
    update(contents);
    fs.writeFileSync(draft, encode(contents));
    fs.renameSync(draft, file);
  } catch {
    fs.unlink(draft, () => {});
  }
}
