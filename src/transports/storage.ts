// With `appendonly yes` each save goes to the append-only folder and then to the RDB file, so that Redis, or a later
// start, finds the same data whatever its own setting is.
import { copyFileSync, existsSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Server } from '../kernel/server';
import type { Endpoint } from '../network/endpoint';
import { toText } from '../protocol/bytes';
import { readProperties } from '../rdb/read-file';
import { AppendOnlyFolder } from './append-only/folder';
import { assertWritable, DataFile, keepsData, targetOf } from './data-file';
import { versionOf } from './draft';
import { attempt } from './failure';
import { loadFile, withFile } from './load';
import { FileLock } from './lock';

type Report = (line: string) => void;

/** How long a start waits for a lock, since a restart may overlap the end of the process before it. */
const RESTART_PATIENCE = 1000;

/** Marks a save that went to both places. Its value is the RDB file's name. */
const TWIN = 'redis-double-twin-of';

const isFolderNewer = (path: string, folder: AppendOnlyFolder): boolean =>
  folder.savedAt > (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);

/** Servers with different `dbfilename`s still have one `appenddirname` by default. */
function assertOwnFolder(path: string, folder: AppendOnlyFolder): void {
  const [base] = folder.files;
  const twin = base.endsWith('.rdb') ? withFile(base, readProperties).get(TWIN) : undefined;
  if (twin === undefined || toText(twin) === basename(path)) return;
  throw new Error(
    `redis-double: ${folder.path} holds the data of ${toText(twin)}; give ${basename(path)} an --appenddirname of its own`,
  );
}

/** Where the two places may hold unrelated data, the newer counts, and a copy of the other is kept. */
function prefersFolder(path: string, folder: AppendOnlyFolder, report: Report): boolean {
  if (folder.files.length === 0) return false;
  assertOwnFolder(path, folder);
  if (!existsSync(path)) return true;
  const properties = withFile(path, readProperties);
  if (
    properties.has(TWIN) ||
    (folder.isWrittenByRedis && (properties.has('redis-ver') || properties.has('valkey-ver')))
  )
    return true;
  const prefers = isFolderNewer(path, folder);
  const [newer, older] = prefers ? [folder.path, path] : [path, folder.path];
  const copy = `${older}.${Math.floor(prefers ? statSync(path).mtimeMs : folder.savedAt)}.old`;
  if (!existsSync(copy)) attempt(`write ${copy}`, () => (prefers ? copyFileSync(path, copy) : folder.copyTo(copy)));
  report(`redis-double: ${newer} is loaded, as it is newer than ${older}, whose data is now in ${copy}`);
  return prefers;
}

/** Returns whether the append-only folder was loaded. */
function load(server: Server, path: string, folder: AppendOnlyFolder, report: Report): boolean {
  const { appendonly } = server.config;
  try {
    folder.survey();
  } catch (error) {
    if (appendonly) throw error;
  }
  const usesFolder = appendonly && prefersFolder(path, folder, report);
  if (usesFolder) folder.load(server, report);
  else if (existsSync(path)) loadFile(server, path);
  if (!appendonly && isFolderNewer(path, folder))
    report(`redis-double: ${folder.files.at(-1)} is newer than ${path}, and is loaded only with --appendonly yes`);
  return usesFolder;
}

/** Loads a stand-alone server's data, and saves it from then on. Gives the RDB file's path. */
export function openStorage(endpoint: Endpoint, report: Report): string {
  const { server } = endpoint;
  // The settings of a version before 7.0 have no folder.
  const { dir, dbfilename, appendfilename, appenddirname = 'appendonlydir' } = server.config;
  const [home, fileName, folderName, logName] = [dir, dbfilename, appenddirname, appendfilename].map(toText);
  const path = join(home, fileName);
  const target = targetOf(path);
  const folder = new AppendOnlyFolder(join(home, folderName), logName, parseInt(server.profile.version) < 7);
  const [fileLock, folderLock] = [target, `${folder.path}.${logName}`].map((locked) => new FileLock(locked));
  const takeLocks = (patience?: number): void => {
    fileLock.take(patience);
    if (server.config.appendonly) folderLock.take(patience);
  };
  process.on('exit', () => [fileLock, folderLock].forEach((lock) => lock.release()));
  // A server with saving off owns nothing until a client has it save.
  if (keepsData(server)) {
    assertWritable(target);
    takeLocks(RESTART_PATIENCE);
  }

  const version = versionOf(target);
  const usesFolder = load(server, path, folder, report);
  const file = new DataFile(server, target, version, {
    report,
    sources: () => endpoint.deployment.layout.masters.map((master) => master.server),
    properties: () => new Map(server.config.appendonly ? [[TWIN, dbfilename]] : []),
    beforeCommit(chunks) {
      takeLocks();
      if (server.config.appendonly) folder.write(chunks, target);
    },
    // The exit waits for the connections to be closed, and comes before any more input.
    onShutdown: () => process.nextTick(() => process.exit(0)),
  });
  endpoint.joins.add(() => endpoint.deployment.nodes.forEach((node) => file.serve(node.server))).set(true);
  if (server.config.appendonly && !usesFolder) file.saveChanges(true);
  return path;
}
