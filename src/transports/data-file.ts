import { existsSync, realpathSync, statSync } from 'node:fs';
import { format, parse } from 'node:path';
import { performance } from 'node:perf_hooks';
import { setTimeout } from 'node:timers';
import { encodeContents } from '../features/persistence/contents';
import { SaveRecord, Saves } from '../features/persistence/saves';
import type { Server } from '../kernel/server';
import { fromText } from '../protocol/bytes';
import { ReplyError, type Bytes } from '../protocol/reply';
import { Draft, removeAbandonedDrafts } from './draft';
import { attempt, failure } from './failure';
import { loadFile } from './load';

const CHECK_INTERVAL = 1000;
/** Commands wait while the data is encoded, so they get this many times as long before the next automatic save. */
const REST_FACTOR = 3;

export interface DataFileOptions {
  /** Takes a line about a failed save or a change of file. */
  readonly report: (line: string) => void;
  /** Called once SHUTDOWN has saved. */
  readonly onShutdown?: () => void;
  readonly properties?: Map<Bytes, Bytes>;
  /** The servers whose data is saved, if that may be others than the one that loads it. */
  readonly sources?: () => Server[];
}

/** `data.rdb` and `x` give `data.x.rdb`. */
export function siblingOf(path: string, label: string): string {
  const { dir, name, ext } = parse(path);
  return format({ dir, name: `${name}.${label}`, ext });
}

/** Tells one version of a file from another. Undefined where no file is. */
function versionOf(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() ? `${stats.ino} ${stats.size} ${stats.mtimeMs}` : undefined;
}

/** Whether the settings ask for the data to be kept. */
export const keepsData = ({ config }: Server): boolean => config.save !== '' || config.appendonly;

/** Throws if no file can be written at a path. */
export function assertWritable(path: string): void {
  attempt(`write to the folder ${parse(path).dir}`, () => {
    const probe = new Draft(path);
    probe.writeSync([]);
    probe.discard();
    removeAbandonedDrafts(path);
  });
}

/** Keeps a server's data in an RDB file. Its timer never keeps the process alive. */
export class DataFile extends SaveRecord {
  /** The version of the file that this server last read or wrote. */
  private version?: string;
  /** The automatic save that is on its way to the disk. */
  private pending?: Draft;
  private lastFailure?: string;
  /** What `changes` was at the last good save. */
  private savedChanges: number;

  private constructor(
    server: Server,
    private path: string,
    private readonly options: DataFileOptions,
  ) {
    super(server);
    this.savedChanges = this.changes;
  }

  /** Loads the file if there is one, and saves to it from then on. If it throws, the file is untouched. */
  static attach(server: Server, path: string, options: DataFileOptions): DataFile {
    const exists = existsSync(path);
    // A link stays a link: the file behind it is the one replaced.
    const target = exists ? realpathSync(path) : path;
    if (keepsData(server)) assertWritable(target);
    const version = versionOf(target);
    if (exists) loadFile(server, path);
    const file = new DataFile(server, target, options);
    file.version = version;
    file.checkAfter(CHECK_INTERVAL);
    server.get(Saves).use(file);
    return file;
  }

  private get sources(): Server[] {
    return this.options.sources?.() ?? [this.server];
  }

  private get changes(): number {
    return this.sources.reduce((total, { changes }) => total + changes, 0);
  }

  private get needsSave(): boolean {
    return keepsData(this.server) && (this.savedChanges !== this.changes || !this.current.lastSaveOk);
  }

  override save(): void {
    this.abandonPending();
    const error = this.saveNow();
    if (error) throw new ReplyError(fromText(`ERR ${error.message}`));
  }

  /** A failure is reported, not thrown. */
  saveChanges(): void {
    this.abandonPending();
    if (this.needsSave) this.saveNow();
  }

  override shutdown(save = this.needsSave || (keepsData(this.server) && !existsSync(this.path))): void {
    if (save) this.save();
    else this.abandonPending();
    this.options.onShutdown?.();
  }

  private saveNow(): Error | undefined {
    let draft: Draft | undefined;
    try {
      draft = new Draft(this.path);
      draft.writeSync(encodeContents(this.sources, this.options.properties));
      this.commit(draft, this.changes);
      return undefined;
    } catch (cause) {
      draft?.discard();
      this.lastFailure = undefined;
      return this.noteFailure(cause);
    }
  }

  private checkAfter(delay: number): void {
    setTimeout(() => (this.needsSave ? void this.saveInBackground() : this.checkAfter(CHECK_INTERVAL)), delay).unref();
  }

  private async saveInBackground(): Promise<void> {
    const { changes } = this;
    const startedAt = performance.now();
    let nextAt = startedAt + CHECK_INTERVAL;
    let draft: Draft | undefined;
    try {
      this.pending = draft = new Draft(this.path);
      const chunks = encodeContents(this.sources, this.options.properties);
      nextAt = Math.max(nextAt, startedAt + (1 + REST_FACTOR) * (performance.now() - startedAt));
      await draft.write(chunks);
      if (this.pending === draft) this.commit(draft, changes);
    } catch (cause) {
      if (this.pending === draft) this.noteFailure(cause);
    }
    this.abandonPending();
    this.checkAfter(Math.max(nextAt - performance.now(), 0));
  }

  /** Older data must never be renamed over newer. */
  private abandonPending(): void {
    this.pending?.discard();
    this.pending = undefined;
  }

  private commit(draft: Draft, changes: number): void {
    const found = versionOf(this.path);
    if (found !== undefined && found !== this.version) this.stepAside();
    const version = versionOf(draft.path);
    draft.commit(this.path);
    this.version = version;
    if (!this.current.lastSaveOk) this.options.report(`redis-double: saving to ${this.path} works again`);
    this.lastFailure = undefined;
    this.noteSaved(this.server.changes - (this.changes - changes));
    this.savedChanges = changes;
  }

  /** A lock would outlive a killed server, so sharing is noticed here instead, before any data is lost. */
  private stepAside(): void {
    const shared = this.path;
    for (let number = 2; existsSync(this.path); number++) this.path = siblingOf(shared, `${number}`);
    this.options.report(`redis-double: another process has written ${shared}, so this one now saves to ${this.path}`);
  }

  private noteFailure(cause: unknown): Error {
    const error = failure(`save ${this.path}`, cause);
    // Automatic saves are tried again every second, and one line is enough for them all.
    if (error.message !== this.lastFailure) this.options.report(error.message);
    this.lastFailure = error.message;
    this.current = { ...this.current, lastSaveOk: false };
    return error;
  }
}
