import { parseDouble } from '../data/float';
import { Hash } from '../types/hash/hash';
import { List } from '../types/list/list';
import { MemberSet } from '../types/set/set';
import { SortedSet } from '../types/sorted-set/sorted-set';
import type { Value } from '../data/value';
import type { Config } from '../kernel/config/definitions';
import type { Deployment } from '../network/deployment';
import { checkDatabase, writeEntries, type Entry } from '../network/entries';
import { checkOptions, misuse } from '../data/usage';
import { splitExpiry } from '../data/plain/expiring';
import { TAGS, type DatabaseChoice } from './shapes';
import { streamFromPlain } from '../types/stream/plain';
import { asRecord, BadShape, isScalar, kindOf, nameToBytes, scalarToBytes } from '../data/plain/text';

interface Context {
  readonly config: Config;
  readonly now: number;
}

function toHash(source: unknown, { config, now }: Context): Hash {
  const hash = new Hash();
  for (const [name, plain] of Object.entries(asRecord(source))) {
    const field = nameToBytes(name);
    const { value, expiresAt } = splitExpiry(plain, now);
    hash.set(field, scalarToBytes(value), config);
    if (expiresAt !== undefined) hash.setExpiry(field, expiresAt);
  }
  return hash;
}

/** A score may also come as ioredis-mock writes it, `{ score, value }`. */
function toSortedSet(source: Map<unknown, unknown>, { config }: Context): SortedSet {
  const sortedSet = new SortedSet();
  for (const [member, plain] of source) {
    const written = isScalar(plain) ? plain : asRecord(plain, 'score', 'value').score;
    const score = typeof written === 'number' ? written : parseDouble(scalarToBytes(written));
    if (score === undefined || Number.isNaN(score))
      throw new BadShape(`the score of ${JSON.stringify(String(member))} is no number`);
    sortedSet.set(scalarToBytes(member), score, config);
  }
  return sortedSet;
}

function toValue(source: unknown, context: Context): Value {
  if (isScalar(source)) return scalarToBytes(source);
  if (Array.isArray(source)) return List.from(Array.from(source, scalarToBytes), context.config);
  if (kindOf(source) === 'Set')
    return MemberSet.from(Array.from(source as Set<unknown>, scalarToBytes), context.config);
  if (kindOf(source) === 'Map') return toSortedSet(source as Map<unknown, unknown>, context);
  const tag = TAGS.find((name) => Object.hasOwn(source as object, name));
  if (tag === undefined) return toHash(source, context);
  if (tag === '$value') throw new BadShape('$value cannot hold another $value');
  if (tag === '$ttl') throw new BadShape('$ttl goes beside $value, as in { $value: value, $ttl: 60 }');
  if (tag === '$hash') return toHash(asRecord(source, tag)[tag], context);
  if (tag === '$stream') return streamFromPlain(source, context.now);
  return (require('./modules') as typeof import('./modules')).moduleFromPlain(tag, source);
}

function namedValues(keys: unknown): [string, unknown][] {
  if (kindOf(keys) !== 'Object') throw misuse(`seed() takes an object of keys, not ${kindOf(keys)}`);
  return Object.entries(keys as object);
}

/** Builds every value before it writes any, so a bad seed writes nothing. */
export function seed(deployment: Deployment, data: object, choice: DatabaseChoice): void {
  checkOptions('seed', choice, ['db']);
  const context = { config: deployment.layout.masters[0].server.config, now: deployment.clock.now() };
  const entries: Entry[] = [];
  const add = (db: number, name: string, plain: unknown): void => {
    try {
      const { value, expiresAt } = splitExpiry(plain, context.now);
      entries.push({ db, key: nameToBytes(name), value: toValue(value, context), expiresAt });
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
