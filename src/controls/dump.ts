import { withExpiry } from '../data/plain/expiring';
import { nameToPlain } from '../data/plain/text';
import { checkOptions } from '../data/usage';
import type { Deployment } from '../network/deployment';
import { checkDatabase, readEntries, type Entry } from '../network/entries';
import { PlainValues } from './plain-values';
import type { DatabaseChoice, Dump, PlainKeys } from './shapes';

export function dump(deployment: Deployment, choice: DatabaseChoice): Dump {
  checkOptions('dump', choice, ['db']);
  const entries = readEntries(deployment);
  const { server } = deployment.layout.masters[0];
  const { now } = server;
  const values = new PlainValues(server, now);
  const keysOf = (isWanted: (entry: Entry) => boolean): PlainKeys =>
    Object.fromEntries(
      entries
        .filter(isWanted)
        .map(({ key, value, expiresAt }) => [nameToPlain(key), withExpiry(values.toPlain(value), expiresAt, now)]),
    );
  if (choice.db !== undefined) {
    const db = checkDatabase(deployment, choice.db);
    return keysOf((entry) => entry.db === db);
  }

  const isNested = ({ db, key }: Entry): boolean => db !== 0 || key === '$db';
  const others = [...new Set(entries.filter(isNested).map(({ db }) => db))];
  const data = keysOf((entry) => !isNested(entry));
  if (others.length === 0) return data;
  const nested = others.map((db) => [db, keysOf((entry) => entry.db === db && isNested(entry))] as const);
  return Object.assign(data, { $db: Object.fromEntries(nested) });
}
