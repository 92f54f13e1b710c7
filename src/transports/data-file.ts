import { existsSync, realpathSync } from 'node:fs';
import { parse } from 'node:path';
import { performance } from 'node:perf_hooks';
import { setTimeout } from 'node:timers';
import { encodeContents } from '../features/persistence/contents';
import { SaveRecord, Saves, type SaveStatus } from '../features/persistence/saves';
import type { Server } from '../kernel/server';
import { fromText } from '../protocol/bytes';
import { ReplyError, type Bytes } from '../protocol/reply';
import { Draft, removeAbandonedDrafts, versionOf } from './draft';
import { attempt, failure } from './failure';

const CHECK_INTERVAL = 1000;
/** Commands wait while the data is encoded, so they get this many times as long before the next automatic save. */
const REST_FACTOR = 3;

export interface DataFileOptions {
  /** Takes a line about a failed save. */
  readonly report: (line: string) => void;
  /** The servers whose data is saved. With none, the file is left as it is. */
  sources(): Server[];
  properties(): Map<Bytes, Bytes>;
  /** Runs just before the file is replaced by these bytes. If it throws, the save has failed. */
  beforeCommit(chunks: readonly Buffer[]): void;
  afterCommit?(): void;
  /** Called once SHUTDOWN has saved. */
  onShutdown?(): void;
}

/** What a save holds: each server with its count of changes, and the properties. */
interface Edition {
  readonly changes: Map<Server, number>;
  readonly properties: Map<Bytes, Bytes>;
}

const isSame = <K, V>(a: Map<K, V>, b: Map<K, V>): boolean =>
  a.size === b.size && [...a].every(([key, value]) => b.get(key) === value);

/** Whether the settings ask for the data to be kept. */
export const keepsData = ({ config }: Server): boolean => config.save !== '' || config.appendonly;

/** A link stays a link: the file behind it is the one that is locked and replaced. */
export const targetOf = (path: string): string => (existsSync(path) ? realpathSync(path) : path);

export const writtenByAnother = (what: string): Error =>
  new Error(`another program has written ${what}; move that away, and saving goes on`);

/** Throws if no file can be written at a path. */
export function assertWritable(path: string): void {
  attempt(`write to the folder ${parse(path).dir}`, () => {
    const probe = new Draft(path);
    probe.writeSync([]);
    probe.discard();
    removeAbandonedDrafts(path);
  });
}

/** Keeps servers' data in an RDB file, which holds what they have now. Its timer never keeps the process alive. */
export class DataFile extends SaveRecord {
  /** The automatic save that is on its way to the disk. */
  private pending?: Draft;
  private lastFailure?: string;
  private saved: Edition;

  /** The settings of `server` say whether to save unasked. `version` is that of the file when it was loaded. */
  constructor(
    server: Server,
    readonly path: string,
    public version: string | undefined,
    private readonly options: DataFileOptions,
  ) {
    super(server);
    this.saved = this.edition();
    this.checkAfter(CHECK_INTERVAL);
    this.serve(server);
  }

  /** Has a server's SAVE, SHUTDOWN and INFO go by this file. */
  serve(server: Server): void {
    server.get(Saves).use(this);
  }

  override status(server: Server): SaveStatus {
    return { ...this.current, savedChanges: this.saved.changes.get(server) ?? server.changes };
  }

  override save(): void {
    this.abandonPending();
    const error = this.saveNow();
    if (error) throw new ReplyError(fromText(`ERR ${error.message}`));
  }

  /** A failure is reported, not thrown. */
  saveChanges(isDue = this.needsSave): void {
    this.abandonPending();
    if (isDue) this.saveNow();
  }

  override shutdown(save = this.needsSave || (keepsData(this.server) && !existsSync(this.path))): void {
    if (save) this.save();
    else this.abandonPending();
    this.options.onShutdown?.();
  }

  private edition(): Edition {
    const changes = new Map(this.options.sources().map((server) => [server, server.changes]));
    return { changes, properties: this.options.properties() };
  }

  private get needsSave(): boolean {
    if (!keepsData(this.server)) return false;
    const { changes, properties } = this.edition();
    const isSaved = isSame(changes, this.saved.changes) && isSame(properties, this.saved.properties);
    return changes.size > 0 && !(isSaved && this.current.lastSaveOk);
  }

  private saveNow(): Error | undefined {
    let draft: Draft | undefined;
    try {
      const edition = this.edition();
      if (edition.changes.size === 0) return void this.noteSaved(this.server.changes);
      draft = new Draft(this.path);
      const chunks = encodeContents([...edition.changes.keys()], edition.properties);
      draft.writeSync(chunks);
      this.commit(draft, edition, chunks);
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
    const edition = this.edition();
    const startedAt = performance.now();
    let nextAt = startedAt + CHECK_INTERVAL;
    let draft: Draft | undefined;
    try {
      this.pending = draft = new Draft(this.path);
      const chunks = encodeContents([...edition.changes.keys()], edition.properties);
      nextAt = Math.max(nextAt, startedAt + (1 + REST_FACTOR) * (performance.now() - startedAt));
      await draft.write(chunks);
      if (this.pending === draft && this.options.sources().length > 0) this.commit(draft, edition, chunks);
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

  private commit(draft: Draft, edition: Edition, chunks: readonly Buffer[]): void {
    // The lock binds only our own processes. Redis, git or a person may have put other data there.
    const found = versionOf(this.path);
    if (found !== undefined && found !== this.version) throw writtenByAnother('it');
    this.options.beforeCommit(chunks);
    const version = versionOf(draft.path);
    draft.commit(this.path);
    this.version = version;
    this.options.afterCommit?.();
    if (!this.current.lastSaveOk) this.options.report(`redis-double: saving to ${this.path} works again`);
    this.lastFailure = undefined;
    this.noteSaved(this.server.changes);
    this.saved = edition;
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
