import { runnerRequire } from '../loader/host';
import { clientAt, mainFileOf, mayBeClient } from '../packages';

/** Bun ignores the hooks of Node's module loader, and its own Redis client passes the socket guard. */
export function assertRedirectable(): void {
  if (!process.versions.bun) return;
  throw new Error(
    'redis-double/register cannot redirect clients under Bun, so they would reach a real Redis. Run this with Node, ' +
      'or start `npx redis-double` and point the clients at it.',
  );
}

/** Whoever holds a client that was loaded before the redirection would reach a real Redis with it. */
export function assertNoClientLoaded(): void {
  const { cache } = runnerRequire(__filename);
  for (const file of Object.keys(cache)) {
    const client = mayBeClient(file) && cache[file]?.loaded ? clientAt(file) : undefined;
    // Upstash's is reached through `fetch`, whenever it was loaded.
    if (!client || client.family === 'upstash' || file !== mainFileOf(client)) continue;
    throw new Error(
      `redis-double/register came too late: ${client.name} (${client.root}) is already loaded, and would reach a real ` +
        'Redis. Load redis-double/register first: with node --import, or at the top of the first set-up file.',
    );
  }
}
