import { runnerRequire } from '../loader/host';
import { clientAt, mainFileOf, mayBeClient } from '../packages';

/** Whoever holds a client that was loaded before the redirection would reach a real Redis with it. */
export function assertNoClientLoaded(): void {
  const { cache } = runnerRequire(__filename);
  for (const file of Object.keys(cache)) {
    const client = mayBeClient(file) && cache[file]?.loaded ? clientAt(file) : undefined;
    if (!client || file !== mainFileOf(client)) continue;
    throw new Error(
      `redis-double/register came too late: ${client.name} (${client.root}) is already loaded, and would reach a real ` +
        'Redis. Load redis-double/register first: with node --import, or at the top of the first set-up file.',
    );
  }
}
