import {
  closeSync,
  fsyncSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { open, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { secretHex } from '../data/digest';
import { isRunning } from './claimant';

const DRAFT_NAME = /^(.*)\.(\d+)-[\da-f]{8}\.tmp$/s;

export const draftPathOf = (target: string): string => `${target}.${process.pid}-${secretHex(8)}.tmp`;

/** Tells one version of a file from another. Undefined where no file is. */
export function versionOf(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() ? `${stats.ino} ${stats.size} ${stats.mtimeMs}` : undefined;
}

/** The next version of a file, written beside it and then renamed over it, so that the file is always whole. */
export class Draft {
  readonly path: string;
  private readonly mode?: number;

  /** It gets the permissions of `model`. */
  constructor(target: string, model = target) {
    this.path = draftPathOf(target);
    this.mode = statSync(model, { throwIfNoEntry: false })?.mode;
  }

  writeSync(chunks: readonly Buffer[]): void {
    withDescriptor(openSync(this.path, 'wx', this.mode), (descriptor) => {
      for (const chunk of chunks) writeFileSync(descriptor, chunk);
      fsyncSync(descriptor);
    });
  }

  /** Opens the file before it returns, so that `discard` works from then on. */
  async write(chunks: readonly Buffer[]): Promise<void> {
    closeSync(openSync(this.path, 'wx', this.mode));
    const handle = await open(this.path, 'r+');
    try {
      await writeFile(handle, chunks);
      await handle.sync();
    } finally {
      await handle.close();
    }
  }

  commit(target: string): void {
    renameSync(this.path, target);
    // The rename lasts through a power cut only once the folder is synced, which Windows has no call for.
    if (process.platform !== 'win32') withDescriptor(openSync(dirname(target), 'r'), fsyncSync);
  }

  /** Never throws: a draft that cannot go now is removed at the next start. */
  discard(): void {
    try {
      unlinkSync(this.path);
    } catch {
      // It was committed or never made, or its folder is out of reach.
    }
  }
}

function withDescriptor(descriptor: number, use: (descriptor: number) => void): void {
  try {
    use(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Removes the drafts of a file that killed processes left. */
export function removeAbandonedDrafts(target: string): void {
  for (const name of readdirSync(dirname(target))) {
    const [, original, pid] = DRAFT_NAME.exec(name) ?? [];
    if (original === basename(target) && !isRunning(Number(pid)))
      rmSync(join(dirname(target), name), { force: true, recursive: true });
  }
}
