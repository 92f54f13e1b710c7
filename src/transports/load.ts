import { readFileSync } from 'node:fs';
import { misuse } from '../data/usage';
import { loadContents } from '../features/persistence/contents';
import type { Server } from '../kernel/server';
import { attempt } from './failure';

/** Hands a file's bytes to what loads them. A failure of either names the file. */
export function withFile<T>(path: string | URL, load: (bytes: Buffer) => T): T {
  // A file's contents, passed by mistake, must not end up in an error message.
  if (typeof path !== 'string' && typeof path?.href !== 'string') throw misuse("load() takes a file's path or URL");
  return attempt(`load ${path}`, () => load(readFileSync(path)));
}

/** Replaces a server's keys and functions with those of an RDB file. If it throws, nothing has changed. */
export const loadFile = (server: Server, path: string): void =>
  withFile(path, (bytes) => server.turn(() => loadContents(server, bytes)));
