// The lock of `x` is the folder `x.lock`, with one file in it whose name says who holds it. The folder is renamed into
// place, which fails while it holds a claim. No two claims have one name, so removing a dead one never removes a live one.
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { secretHex } from '../data/digest';
import { realNow } from '../kernel/time/host-time';
import { afterRealDelay } from '../kernel/time/real-delay';
import { isAlive, thisClaimant } from './claimant';
import { draftPathOf } from './draft';
import { codeOf, failure, unless } from './failure';

const CLAIM_NAME = /^(\d+)-([\da-f]+)-(\d+)-(\d+)-(\d+)-[\da-f]+$/;

// A holder in another container can be judged only by whether it still touches its claim.
const HEARTBEAT_INTERVAL = 1000;
const LONGEST_SILENCE = 4000;
const POLL_INTERVAL = 20;

export interface LockHolder {
  readonly pid: number;
  /** The line that it left for others, such as where to reach it. Only its own user can read that. */
  readonly note: string;
}

export class FileInUse extends Error {
  constructor(
    path: string,
    readonly holder: LockHolder,
  ) {
    super(`redis-double: ${path} is in use by process ${holder.pid}; stop that one, or name another file`);
  }
}

const pause = (): unknown => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_INTERVAL);

const touchedAt = (claim: string): number | undefined => statSync(claim, { throwIfNoEntry: false })?.mtimeMs;
const inodeOf = (folder: string): string => `${statSync(folder, { bigint: true, throwIfNoEntry: false })?.ino}`;
const removeIfEmpty = (folder: string): void => unless(['ENOENT', 'ENOTEMPTY', 'EEXIST'], () => rmdirSync(folder));

function isBeating(claim: string, last: number): boolean {
  const deadline = Math.min(last, realNow()) + LONGEST_SILENCE;
  while (touchedAt(claim) === last && realNow() < deadline) pause();
  return (touchedAt(claim) ?? last) !== last;
}

function isLive(folder: string, name: string): boolean {
  const [, pid, place, thread, since, inode] = CLAIM_NAME.exec(name) ?? [];
  const last = touchedAt(join(folder, name));
  if (pid === undefined || last === undefined) return false;
  if (place !== thisClaimant().place) return isBeating(join(folder, name), last);
  // A lock that was copied along with its file holds nothing.
  if (inode !== inodeOf(folder)) return false;
  return isAlive({ pid: Number(pid), place, thread: Number(thread), since: Number(since) }, realNow() - last);
}

/** Clears away the lock if nobody holds it. */
function findHolder(folder: string): LockHolder | undefined {
  for (const name of unless(['ENOENT'], () => readdirSync(folder)) ?? []) {
    const claim = join(folder, name);
    if (isLive(folder, name))
      return { pid: parseInt(name), note: unless(['ENOENT', 'EACCES'], () => readFileSync(claim, 'utf8')) ?? '' };
    rmSync(claim, { force: true });
  }
  removeIfEmpty(folder);
  return undefined;
}

/** The sole right to write a file. A holder that has been killed holds nothing. */
export class FileLock {
  private readonly folder: string;
  private claim?: string;
  private stopHeartbeat?: () => void;

  constructor(
    private readonly path: string,
    private readonly note = '',
  ) {
    this.folder = `${path}.lock`;
  }

  /** Takes it, unless it is held already. Throws FileInUse if another still holds it after `patience` milliseconds. */
  take(patience = 0): void {
    if (this.claim && existsSync(this.claim)) return;
    const deadline = realNow() + patience;
    try {
      for (;;) {
        const holder = findHolder(this.folder);
        if (!holder && this.tryClaim()) return;
        if (holder && realNow() >= deadline) throw new FileInUse(this.path, holder);
        pause();
      }
    } catch (error) {
      throw error instanceof FileInUse ? error : failure(`take the lock ${this.folder}`, error);
    }
  }

  /** Never throws: what cannot be removed now is cleared away by the next holder. */
  release(): void {
    this.stopHeartbeat?.();
    try {
      if (this.claim) rmSync(this.claim);
      if (this.claim) removeIfEmpty(this.folder);
    } catch {
      // It is gone, or its folder is out of reach.
    }
    this.claim = undefined;
  }

  private tryClaim(): boolean {
    const { pid, place, thread, since } = thisClaimant();
    const draft = draftPathOf(this.path);
    mkdirSync(draft);
    const claim = join(draft, [pid, place, thread, since, inodeOf(draft), secretHex(8)].join('-'));
    try {
      writeFileSync(claim, this.note, { mode: 0o600 });
      renameSync(draft, this.folder);
    } catch (error) {
      rmSync(draft, { recursive: true, force: true });
      if (['ENOTEMPTY', 'EEXIST'].includes(codeOf(error) ?? '') || existsSync(this.folder)) return false;
      throw error;
    }
    this.claim = join(this.folder, basename(claim));
    this.beat(this.claim);
    return true;
  }

  private beat(claim: string): void {
    this.stopHeartbeat?.();
    this.stopHeartbeat = afterRealDelay(HEARTBEAT_INTERVAL, () => {
      try {
        utimesSync(claim, realNow() / 1000, realNow() / 1000);
        this.beat(claim);
      } catch {
        // The lock was removed. The next save takes it again, or says who has it.
      }
    });
  }
}
