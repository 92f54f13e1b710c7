import { readFileSync } from 'node:fs';
import { loadContents } from '../features/persistence/contents';
import type { Server } from '../kernel/server';
import { attempt } from './failure';

/** Hands a file's bytes to what loads them. A failure of either names the file. */
export const withFile = (path: string | URL, load: (bytes: Buffer) => void): void =>
  attempt(`load ${path}`, () => load(readFileSync(path)));

/** Replaces a server's keys and functions with those of an RDB file. If it throws, nothing has changed. */
export const loadFile = (server: Server, path: string): void =>
  withFile(path, (bytes) => server.turn(() => loadContents(server, bytes)));
