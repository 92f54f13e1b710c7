import type { Scripts } from '../features/scripting/scripts';
import type { ServerState } from '../kernel/server-state';
import type { Deployment } from '../network/deployment';
import { Endpoint } from '../network/endpoint';
import { checkDatabase, postponed, readEntries, writeEntries, type Entry } from '../network/entries';
import { misuse } from '../data/usage';

/** A copy of a server's keys and scripts, to be passed to `restore`. */
export interface Snapshot {
  /** By the server's clock, in Unix milliseconds. */
  readonly takenAt: number;
}

const contents = new WeakMap<Snapshot, { entries: Entry[]; scripts: Scripts }>();

export function takeSnapshot(deployment: Deployment): Snapshot {
  const entries = readEntries(deployment).map((entry) => postponed(entry, 0));
  const { server } = deployment.layout.masters[0];
  const snapshot = Object.freeze({ takenAt: server.now });
  contents.set(snapshot, { entries, scripts: server.scripts.clone() });
  return snapshot;
}

/** Each key gets back the time that it had left, so a snapshot is the same however late it is restored. */
export function restoreSnapshot(deployment: Deployment, snapshot: Snapshot): void {
  const saved = contents.get(snapshot);
  if (!saved) throw misuse('restore() takes what snapshot() returned; for plain data, use seed()');
  const elapsed = deployment.clock.now() - snapshot.takenAt;
  const entries = saved.entries.map((entry) => postponed(entry, elapsed));
  replaceContents(deployment, entries, saved.scripts);
}

/** Has `fill` write to a spare server, and takes that one's contents only if it succeeds. */
export function loadWith(deployment: Deployment, fill: (server: ServerState) => void): void {
  const [model] = deployment.layout.masters;
  const spare = new Endpoint(model.address);
  spare.server.adoptSettings(model.server);
  spare.server.clock.freeze(deployment.clock.now());
  spare.server.scripts = model.server.scripts.clone();
  fill(spare.server);
  replaceContents(deployment, readEntries(spare.deployment), spare.server.scripts);
}

function replaceContents(deployment: Deployment, entries: Entry[], scripts: Scripts): void {
  for (const { db } of entries) checkDatabase(deployment, db);
  for (const { server } of deployment.layout.masters) {
    server.turn(() => server.flush());
    server.scripts = scripts.clone();
  }
  writeEntries(deployment, entries);
}
