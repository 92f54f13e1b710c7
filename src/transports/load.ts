import { readFileSync } from 'node:fs';
import { loadContents } from '../features/persistence/contents';
import type { ServerState } from '../kernel/server-state';
import { attempt } from './failure';

/** Replaces a server's keys and functions with those of an RDB file. If it throws, nothing has changed. */
export function loadFile(server: ServerState, path: string | URL): void {
  attempt(`load ${path}`, () => {
    const file = readFileSync(path);
    server.turn(() => loadContents(server, file));
  });
}
