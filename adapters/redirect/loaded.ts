import { runnerRequire } from '../loader/host';
import { clientAt, mainFileOf, mayBeClient } from '../packages';
import { guardGlide, isGlideFile } from './glide';

/** Whoever holds a client that was loaded before the redirection would reach a real Redis with it. */
export function assertNoClientLoaded(): void {
  const { cache } = runnerRequire(__filename);
  for (const file of Object.keys(cache)) {
    // GLIDE's classes can be guarded in place.
    if (isGlideFile(file)) guardGlide(cache[file]?.exports);
    const client = mayBeClient(file) && cache[file]?.loaded ? clientAt(file) : undefined;
    // Upstash's is reached through `fetch`, whenever it was loaded.
    if (!client || client.family === 'upstash' || file !== mainFileOf(client)) continue;
    throw new Error(
      `redis-double/register came too late: ${client.name} (${client.root}) is already loaded, and would reach a real ` +
        'Redis. Load redis-double/register first: with node --import or bun --preload, or at the top of the first set-up file.',
    );
  }
}
