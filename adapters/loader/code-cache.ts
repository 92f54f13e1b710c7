// Compiling is most of a cold start, so V8's code for the clients and for the core is kept in node_modules/.cache.
// V8 compiles a function when it is first called, so the code is taken at the end of the process, after use.
import type { Script, ScriptOptions } from 'node:vm';
import { type CacheFile, cacheFolderIn, checksum, readCacheFile, updateCacheFile } from './cache-file';
import { builtin, fs, path, processCache, vm } from './host';

/** The outermost `node_modules` is the project's own, and the innermost has the package. */
const INSTALLED_FILE = /^(.*?[\\/]node_modules)(?:[\\/].*node_modules)?[\\/]((?:@[^\\/]+[\\/])?[^\\/]+)/;

const hostProcess = builtin('node:process') as NodeJS.Process;

// Code from a cache has no counters for coverage. The checksum came with Node 20.15. Bun is quicker without.
const isEnabled =
  !process.env.NODE_DISABLE_COMPILE_CACHE &&
  !process.env.NODE_V8_COVERAGE &&
  !process.versions.bun &&
  'crc32' in builtin('node:zlib');

/** These hold only strings, numbers and scripts. By cache file, then by source: the script, and its text's checksum. */
const scriptsOf = (cacheFile: string): Map<string, Script> => processCache(`scripts of ${cacheFile}`);
const sourcesOf = (cacheFile: string): Map<string, number> => processCache(`sources of ${cacheFile}`);
const toWrite = processCache<true>('cache files to write');

function write(cacheFile: string): void {
  updateCacheFile(cacheFile, (contents) => {
    for (const [file, script] of scriptsOf(cacheFile)) {
      const source = sourcesOf(cacheFile).get(file) as number;
      const code = script.createCachedData();
      const old = contents.scripts.get(file);
      if (old && old.source !== source) contents.writes = 0;
      // In a long run V8 forgets the code that is no longer called.
      if (old?.source !== source || old.code.length <= code.length) contents.scripts.set(file, { source, code });
    }
    // An upgrade renames some files.
    for (const file of contents.scripts.keys()) if (!fs.existsSync(file)) contents.scripts.delete(file);
    contents.writes++;
  });
}

function writeAll(): void {
  for (const cacheFile of toWrite.keys()) write(cacheFile);
  toWrite.clear();
}

/** Vitest's workers never exit by themselves. Before version 4, the end of a file is marked only by a flag. */
function beforeVitestKills(task: () => void): void {
  const worker = (globalThis as { __vitest_worker__?: { onCleanup?(task: () => void): void } }).__vitest_worker__;
  if (worker?.onCleanup) return worker.onCleanup(task);
  if (!worker) return;
  const flag = 'environmentTeardownRun';
  Object.defineProperty(worker, flag, {
    configurable: true,
    set(value: unknown) {
      Object.defineProperty(worker, flag, { value, writable: true });
      task();
    },
  });
}

/** Each Jest file takes this duty over from the one before it, whose memory the listener would otherwise hold. */
function writeAtEnd(): void {
  const listeners = processCache<() => void>('cache listener');
  if (listeners.get('') === writeAll) return;
  hostProcess.off('exit', listeners.get('') ?? writeAll).on('exit', writeAll);
  listeners.set('', writeAll);
  beforeVitestKills(writeAll);
}

if (toWrite.size > 0) writeAtEnd();

const opened = new Map<string, CacheFile>();
let engine: string | undefined;

const keys = new Map<string, string>();

/** V8's code begins with marks of its version and of its flags, and suits no other. */
const describeEngine = (): string =>
  `${process.version} ${process.arch} ${new vm.Script('').createCachedData().toString('hex', 0, 16)}`;

/** Other test files call other functions, so now and then a process adds its own: at first often, later hardly ever. */
const isDueForMore = ({ writes }: CacheFile): boolean =>
  (Number(process.hrtime.bigint() % 1009n) / 1009) * writes ** 2 < 1;

function open(cacheFile: string): CacheFile {
  let contents = opened.get(cacheFile);
  if (!contents) {
    opened.set(cacheFile, (contents = readCacheFile(cacheFile)));
    if (isDueForMore(contents)) toWrite.set(cacheFile, true);
  }
  return contents;
}

/** A file this long has a cache file to itself, so that a process that does not load it does not read its code. */
const LONG_TEXT = 50_000;

function keyOf(subject: string): string {
  let key = keys.get(subject);
  if (!key) keys.set(subject, (key = checksum(`${(engine ??= describeEngine())} ${subject}`).toString(16)));
  return key;
}

/** `new vm.Script`, but quicker the next time. One file may be compiled in several ways, and `variant` names this one. */
export function compileScript(text: string, variant: string, options: ScriptOptions & { filename: string }): Script {
  const file = options.filename;
  const [root, nodeModules, name] = (isEnabled && INSTALLED_FILE.exec(file)) || [];
  if (!root) return new vm.Script(text, options);

  const key = keyOf(`${text.length > LONG_TEXT ? file : root} ${variant}`);
  const cacheFile = `${cacheFolderIn(nodeModules)}${path.sep}${name.replace(path.sep, '+')}-${key}`;
  const cached = open(cacheFile).scripts.get(file);
  const source = checksum(text);
  const isCached = cached?.source === source;
  const script = new vm.Script(text, isCached ? { ...options, cachedData: cached.code } : options);
  // Code from a cache has lost the right to import a module.
  if (!isCached && /\bimport\(['"`]/.test(text)) return script;
  scriptsOf(cacheFile).set(file, script);
  sourcesOf(cacheFile).set(file, source);
  if (script.cachedDataRejected !== false) toWrite.set(cacheFile, true);
  if (toWrite.size > 0) writeAtEnd();
  return script;
}
