import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Client } from '../../src/kernel/client';
import { Server } from '../../src/kernel/server';
import { encodeContents, loadContents } from '../../src/features/persistence/contents';
import { REDIS_8_0 } from '../../src/profiles/redis-8.0';

/** The path of a dump.rdb that is yet to be written, in a folder of its own. */
export function scratchFile(): string {
  const folder = mkdtempSync(join(tmpdir(), 'search-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, 'dump.rdb');
}

/** Has the mock load a file, if one is named, then run some commands and save. Gives the path of what it saved. */
export function savedAfter(commands: string[][], loaded?: string): string {
  const server = new Server(REDIS_8_0);
  const client = new Client(server, { send() {}, proceed() {}, close() {} });
  if (loaded) server.turn(() => loadContents(server, readFileSync(loaded)));
  for (const command of commands) server.turn(() => server.dispatch(client, command));
  const path = scratchFile();
  writeFileSync(path, Buffer.concat(encodeContents([server])));
  return path;
}
