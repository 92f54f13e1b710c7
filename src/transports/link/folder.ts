import { lstatSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isRunning } from '../claimant';

/** A socket's whole path may have 103 bytes. */
const MAX_TEMP_LENGTH = 52;

function privateFolder(user: number): string {
  const temp = Buffer.byteLength(tmpdir()) <= MAX_TEMP_LENGTH ? tmpdir() : '/tmp';
  const folder = join(temp, `redis-double-${user}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stats = lstatSync(folder);
  if (!stats.isDirectory() || stats.uid !== user || stats.mode & 0o077)
    throw new Error(`${folder} is not a folder that only you can open`);
  return folder;
}

/** A path for a socket that no other user can reach. */
export function privatePath(name: string): string {
  const user = process.getuid?.();
  return user === undefined ? `\\\\.\\pipe\\redis-double-${name}` : join(privateFolder(user), name);
}

/** Removes the links of processes that were killed. Each is named for its process. */
export function removeDeadLinks(): void {
  const user = process.getuid?.();
  if (user === undefined) return;
  const folder = privateFolder(user);
  for (const name of readdirSync(folder))
    if (/^\d+-/.test(name) && !isRunning(parseInt(name, 10))) rmSync(join(folder, name), { force: true });
}
