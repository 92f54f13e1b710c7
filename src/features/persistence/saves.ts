import type { Call } from '../../kernel/dispatch';
import type { Attachment, InfoFields } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import type { Switch } from '../../kernel/switchboard';
import { ReplyError, type Reply } from '../../protocol/reply';

export interface SaveStatus {
  /** In Unix milliseconds. */
  readonly lastSaveAt: number;
  readonly lastSaveOk: boolean;
  /** What the server's `changes` was at the last good save. */
  readonly savedChanges: number;
  readonly saves: number;
}

/** A server's data file. */
export interface Persistence {
  /** Throws a ReplyError if it fails. */
  save(): void;
  /** The nodes of a cluster share one file. */
  status(server: Server): SaveStatus;
  shutdown(save: boolean | undefined): void;
}

/** What a server with no data file has: it counts saves, and writes nothing. */
export class SaveRecord implements Persistence {
  protected current: SaveStatus;

  constructor(protected readonly server: Server) {
    this.current = { lastSaveAt: server.clock.now(), lastSaveOk: true, savedChanges: server.changes, saves: 0 };
  }

  status(_server: Server): SaveStatus {
    return this.current;
  }

  save(): void {
    this.noteSaved(this.server.changes);
  }

  shutdown(_save: boolean | undefined): void {}

  protected noteSaved(savedChanges: number): void {
    this.current = {
      lastSaveAt: this.server.clock.now(),
      lastSaveOk: true,
      savedChanges,
      saves: this.current.saves + 1,
    };
  }
}

const failedSave = (): ReplyError =>
  new ReplyError(
    "MISCONF Redis is configured to save RDB snapshots, but it's currently unable to persist to disk. Commands that may modify the data set are disabled, because this instance is configured to report errors during writes if RDB snapshotting fails (stop-writes-on-bgsave-error option). Please check the Redis logs for details about the RDB error.",
  );

/** Where a server saves, and the refusal of writes while it cannot. */
export class Saves implements Attachment {
  private target?: Persistence = undefined;
  private readonly hook: Switch;

  constructor(private readonly server: Server) {
    this.hook = server.around('durability', (call) => this.check(call));
  }

  get persistence(): Persistence {
    return (this.target ??= new SaveRecord(this.server));
  }

  use(file: Persistence): void {
    this.target = file;
    this.hook.set(true);
  }

  info(section: string): InfoFields | undefined {
    if (section !== 'persistence' || !this.target) return undefined;
    const { lastSaveAt, lastSaveOk, savedChanges, saves } = this.target.status(this.server);
    return {
      rdb_changes_since_last_save: this.server.changes - savedChanges,
      rdb_last_save_time: Math.floor(lastSaveAt / 1000),
      rdb_last_bgsave_status: lastSaveOk ? 'ok' : 'err',
      rdb_last_bgsave_time_sec: saves > 0 ? 0 : -1,
      rdb_saves: saves,
    };
  }

  private check(call: Call): Reply {
    const { config } = this.server;
    if (this.persistence.status(this.server).lastSaveOk || !config['stop-writes-on-bgsave-error'] || config.save === '')
      return call.proceed();
    // A health check must fail too.
    const isRefused = call.has('write') || (call.command.name === 'ping' && call.source !== 'script');
    return isRefused ? call.refuse(failedSave()) : call.proceed();
  }
}

export const persistenceOf = (server: Server): Persistence => server.get(Saves).persistence;
