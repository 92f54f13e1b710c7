import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { setImmediate } from 'node:timers';
import { topologyOf } from '../features/replication/topology';
import type { Sentinel } from '../features/sentinel/sentinel';
import type { Server } from '../kernel/server';
import { addressKey } from '../network/address';
import type { Endpoint } from '../network/endpoint';
import { allEndpoints, endpointObservers, isOwn } from '../network/registry';
import { assertWritable, DataFile, targetOf } from './data-file';
import { versionOf } from './draft';
import { loadFile } from './load';
import { FileInUse, FileLock } from './lock';
import { Shelf, toProperties, type Label, type Volume } from './shelf';

/** SIGUSR2 is how nodemon restarts an application. */
const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGUSR2'] as const;

export interface KeepOptions {
  /** While it says so, files are only read. It is asked before each write, as a test runner may be loaded late. */
  readonly isReadOnly: () => boolean;
  /** A line for a process that finds the file in use. It gets it in `FileInUse.holder`. */
  readonly note?: string;
}

/** An address in use, with its file. */
interface Kept {
  readonly endpoint: Endpoint;
  readonly address: string;
  readonly volume: Volume;
  readonly wasEmpty: boolean;
  file?: DataFile;
}

/** Runs an action before each signal, which then has the effect that it would have had. */
function before(signal: NodeJS.Signals, action: (isFatal: boolean) => void): void {
  process.prependOnceListener(signal, () => {
    const isFatal = process.listenerCount(signal) === 0;
    action(isFatal);
    // Being off the list meanwhile matters to handlers that end the process only if they are the last.
    if (isFatal) process.kill(process.pid, signal);
    else setImmediate(before, signal, action).unref();
  });
}

const mastersNamedBy = ({ server }: Endpoint): number =>
  (topologyOf(server) as Partial<Sentinel> | undefined)?.services?.size ?? 0;

/** Loads and saves each address that an application uses. */
class Keeper {
  private readonly kept: Kept[] = [];
  private hasLookedForNewer = false;

  constructor(
    private readonly shelf: Shelf,
    private readonly lock: FileLock,
    private readonly mayWrite: () => boolean,
  ) {}

  attach(endpoint: Endpoint): void {
    const { server } = endpoint;
    const address = addressKey(endpoint.address);
    const volume = this.shelf.find(address);
    const path = targetOf(volume.path);
    const version = versionOf(path);
    if (volume.savedAt > 0) loadFile(server, volume.path);
    if (this.mayWrite() && volume !== this.shelf.main) assertWritable(path);
    this.shelf.free.delete(volume);
    const kept: Kept = { endpoint, address, volume, wasEmpty: server.databases.every((db) => db.size === 0) };
    this.kept.push(kept);
    kept.file = new DataFile(server, path, version, {
      report: console.error,
      sources: () => this.sourcesOf(kept),
      properties: () => toProperties(this.labelOf(kept)),
      beforeCommit: () => this.lock.take(),
      afterCommit: () => this.absorbedBy(kept).forEach(({ volume }) => rmSync(volume.path)),
    });
    const serveNodes = (): void =>
      endpoint.deployment.nodes.forEach((node) => this.groupOf(kept)[0].file?.serve(node.server));
    endpoint.joins.add(serveNodes).set(true);
    if (this.kept.length === 1) setImmediate(() => this.tellOfNewerData()).unref();
  }

  save(): void {
    for (const { file } of this.kept) file?.saveChanges();
  }

  /** Saves, and says what is not kept. */
  finish(): void {
    this.tellOfNewerData();
    this.save();
    if (this.mayWrite() && allEndpoints().some((endpoint) => mastersNamedBy(endpoint) > 1))
      console.error(
        "redis-double: this sentinel has several masters, and REDIS_DOUBLE_FILE saves only the first one's data",
      );
  }

  /** The addresses that have become one cluster, or one master's sentinels. The first one's file holds it all. */
  private groupOf({ endpoint }: Kept): Kept[] {
    const rank = ({ volume }: Kept): number => (volume === this.shelf.main ? 0 : volume.savedAt > 0 ? 1 : 2);
    return this.kept
      .filter((each) => each.endpoint.deployment === endpoint.deployment)
      .sort((a, b) => rank(a) - rank(b));
  }

  private sourcesOf(kept: Kept): Server[] {
    if (!this.mayWrite() || this.groupOf(kept)[0] !== kept) return [];
    return kept.endpoint.deployment.layout.masters.map(({ server }) => server);
  }

  private absorbedBy(kept: Kept): Kept[] {
    return this.groupOf(kept).filter(
      (each) => each !== kept && each.file?.version && versionOf(each.volume.path) === each.file.version,
    );
  }

  private labelOf(kept: Kept): Label {
    const group = this.groupOf(kept);
    const { nodes, layout } = kept.endpoint.deployment;
    const addresses = [...group.map(({ endpoint }) => endpoint), ...nodes].flatMap(({ address }) =>
      layout.kind === 'standalone' || isOwn(address) ? [] : addressKey(address),
    );
    const apart = this.kept.filter((each) => !group.includes(each)).map(({ address }) => address);
    return {
      address: kept.address,
      members: [...addresses, ...group.flatMap(({ volume }) => volume.label.members)].filter(
        (address) => !apart.includes(address),
      ),
      companions: [...apart, ...group.flatMap(({ volume }) => volume.label.companions ?? [])],
      absorbed: this.absorbedBy(kept).map(({ file }) => file?.version as string),
    };
  }

  /** Whether a port has changed, or the application has another server now, only the user knows. */
  private tellOfNewerData(): void {
    const [first] = this.kept;
    if (!first || this.hasLookedForNewer || !this.mayWrite()) return;
    this.hasLookedForNewer = true;
    const [newest] = [...this.shelf.free].sort((a, b) => b.savedAt - a.savedAt);
    if (!newest?.savedAt) return;
    const { address, companions } = newest.label;
    const isAccountedFor = (kept: Kept): boolean =>
      kept.volume.savedAt >= newest.savedAt ||
      (companions?.includes(kept.address) ?? !kept.wasEmpty) ||
      (kept.volume.label.companions ?? []).some((other) => other === address);
    if (this.kept.some(isAccountedFor)) return;
    const start = first.volume.savedAt > 0 ? `with the older data in ${first.volume.path}` : 'empty';
    console.error(
      `redis-double: ${first.address} starts ${start}; the latest data was saved for ${address ?? 'another address'}. ` +
        `To use that here, stop the application and rename ${newest.path} to ${this.shelf.pathFor(first.address)}`,
    );
  }
}

/**
 * Keeps the data of the servers that an application uses. Throws FileInUse, with nothing changed, if another process
 * has the file. Throws too if a file is damaged or cannot be written.
 */
function keepData(fileName: string, { isReadOnly, note }: KeepOptions): void {
  const path = resolve(fileName);
  const lock = new FileLock(targetOf(path), note);
  const mayWrite = (): boolean => {
    if (!isReadOnly()) return true;
    // Nobody may join servers that have turned out to be a test's.
    lock.release();
    return false;
  };
  if (mayWrite()) {
    assertWritable(targetOf(path));
    lock.take();
  }
  let keeper: Keeper;
  try {
    keeper = new Keeper(new Shelf(path, mayWrite), lock, mayWrite);
    for (const endpoint of allEndpoints()) if (!isOwn(endpoint.address)) keeper.attach(endpoint);
  } catch (error) {
    lock.release();
    throw error;
  }
  endpointObservers.add((endpoint) => keeper.attach(endpoint));
  if (!mayWrite()) return;

  process.on('exit', () => {
    keeper.finish();
    lock.release();
    // The application's own listeners come after this one, and may still write: to release a lock, say.
    const saveAgain = (): void => {
      keeper.save();
      lock.release();
    };
    for (const { server } of allEndpoints()) server.turnEnds.add(saveAgain).set(true);
  });
  for (const signal of ENDING_SIGNALS) {
    before(signal, (isFatal) => {
      keeper.finish();
      if (isFatal) lock.release();
    });
  }
}

export default { keepData, FileInUse };
