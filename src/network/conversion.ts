import { misuse } from '../data/usage';
import { encodeContents, loadContents } from '../features/persistence/contents';
import type { Profile } from '../kernel/module';
import { Server } from '../kernel/server';
import { RdbError } from '../rdb/codes';

function checkLoads(file: Buffer, server: Server, profile: Profile): void {
  const spare = new Server(server.profile);
  spare.adopt(server);
  spare.become(profile);
  spare.clock.freeze(server.clock.now());
  try {
    spare.turn(() => loadContents(spare, file));
  } catch (error) {
    throw error instanceof RdbError ? misuse(`this server cannot become ${profile.name}: ${error.message}`) : error;
  }
}

/**
 * Gives a function that turns a server into another version. Its data goes through an RDB file, as in an upgrade.
 * Throws if that version cannot hold the data.
 */
export function prepareConversion(server: Server, profile: Profile): () => void {
  if (server.profile === profile) return () => undefined;
  const file = Buffer.concat(server.turn(() => encodeContents([server])));
  checkLoads(file, server, profile);
  return () =>
    server.turn(() => {
      if (server.databases.some((db) => db.size > 0)) server.flush();
      server.become(profile);
      loadContents(server, file);
    });
}
