import { splitExpiry } from '../data/plain/expiring';
import { kindOf, nameToBytes } from '../data/plain/text';
import { checkOptions, misuse } from '../data/usage';
import type { Deployment } from '../network/deployment';
import { checkDatabase, writeEntries, type Entry } from '../network/entries';
import { PlainValues } from './plain-values';
import type { DatabaseChoice } from './shapes';

function namedValues(keys: unknown): [string, unknown][] {
  if (kindOf(keys) !== 'Object') throw misuse(`seed() takes an object of keys, not ${kindOf(keys)}`);
  return Object.entries(keys as object);
}

/** Builds every value before it writes any, so a bad seed writes nothing. */
export function seed(deployment: Deployment, data: object, choice: DatabaseChoice): void {
  checkOptions('seed', choice, ['db']);
  const values = new PlainValues(deployment.layout.masters[0].server, deployment.clock.now());
  const entries: Entry[] = [];
  const add = (db: number, name: string, plain: unknown): void => {
    try {
      const { value, expiresAt } = splitExpiry(plain, values.now);
      entries.push({ db, key: nameToBytes(name), value: values.toValue(value), expiresAt });
    } catch (error) {
      throw misuse(
        `cannot seed ${JSON.stringify(name)}: ${(error as Error).message.replace(/^(redis-double:|ERR) /, '')}`,
      );
    }
  };

  const chosen = checkDatabase(deployment, choice.db ?? 0);
  for (const [name, plain] of namedValues(data)) {
    if (name !== '$db' || choice.db !== undefined) add(chosen, name, plain);
    else {
      for (const [index, keys] of namedValues(plain)) {
        const db = checkDatabase(deployment, Number(index));
        for (const [nestedName, nested] of namedValues(keys)) add(db, nestedName, nested);
      }
    }
  }
  writeEntries(deployment, entries);
}
