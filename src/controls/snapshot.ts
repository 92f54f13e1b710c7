import { misuse } from '../data/usage';
import { loadContents } from '../features/persistence/contents';
import type { Extras } from '../kernel/module';
import type { Deployment } from '../network/deployment';
import { Endpoint } from '../network/endpoint';
import { checkDatabase, postponed, readEntries, writeEntries, type Entry } from '../network/entries';
import { quote } from '../protocol/inline';

/** A copy of a server's keys and scripts, to be passed to `restore`. */
export interface Snapshot {
  /** By the server's clock, in Unix milliseconds. */
  readonly takenAt: number;
}

/** What a snapshot stands for. */
export class Contents {
  readonly takenAt: number;
  private readonly entries: Entry[];
  private readonly extras: Extras;

  constructor(deployment: Deployment) {
    this.entries = readEntries(deployment).map((entry) => postponed(entry, 0));
    const { server } = deployment.layout.masters[0];
    this.takenAt = server.now;
    this.extras = server.attachments.save(true);
  }

  /** Each key gets back the time that it had left, so a snapshot is the same however late it is restored. */
  restore(deployment: Deployment): void {
    const elapsed = deployment.clock.now() - this.takenAt;
    replaceContents(
      deployment,
      this.entries.map((entry) => postponed(entry, elapsed)),
      this.extras,
    );
  }
}

/** Loads an RDB file's bytes into a spare server, and takes that one's contents only if that succeeds. */
export function loadRdb(deployment: Deployment, file: Uint8Array): void {
  const [model] = deployment.layout.masters;
  const spare = new Endpoint(model.address, model.server.profile);
  const { server } = spare;
  server.adopt(model.server);
  server.clock.freeze(deployment.clock.now());
  server.attachments.load(model.server.attachments.save(true), true);
  server.turn(() => loadContents(server, Buffer.from(file.buffer, file.byteOffset, file.length)));
  replaceContents(deployment, readEntries(spare.deployment), server.attachments.save(true));
}

function replaceContents(deployment: Deployment, entries: Entry[], extras: Extras): void {
  const { types } = deployment.layout.masters[0].server.modules;
  for (const { db, key, value } of entries) {
    checkDatabase(deployment, db);
    const tooNew = types.tooNew(value);
    if (tooNew) throw misuse(`the key ${quote(key)} has ${tooNew}`);
  }
  for (const { server } of deployment.layout.masters) {
    server.turn(() => {
      server.flush();
      server.attachments.load(extras, true);
    });
  }
  writeEntries(deployment, entries);
}
