import { splitExpiry, withExpiry } from '../../data/plain/expiring';
import { asRecord, kindOf, nameToBytes, nameToPlain, scalarToBytes, scalarToPlain } from '../../data/plain/text';
import type { PlainContext, PlainForm } from '../../kernel/value-types';
import { Hash } from './hash';
import type { PlainHash } from './shapes';

function toHash(source: unknown, { config, now }: PlainContext): Hash {
  const hash = new Hash();
  for (const [name, plain] of Object.entries(asRecord(source))) {
    const field = nameToBytes(name);
    const { value, expiresAt } = splitExpiry(plain, now);
    hash.set(field, scalarToBytes(value), config);
    if (expiresAt !== undefined) hash.setExpiry(field, expiresAt);
  }
  return hash;
}

function toPlain(hash: Hash, { now, isTag }: PlainContext): PlainHash | { $hash: PlainHash } {
  const fields: [string, PlainHash[string]][] = [];
  hash.forEach((value, field) => {
    const expiresAt = hash.expiryOf(field);
    if ((expiresAt ?? Infinity) > now)
      fields.push([nameToPlain(field), withExpiry(scalarToPlain(value), expiresAt, now)]);
  });
  const plain = Object.fromEntries(fields);
  return fields.some(([name]) => isTag(name)) ? { $hash: plain } : plain;
}

/** A hash with a field that is named like a tag is written `{ $hash: … }`. */
export const plainHash: PlainForm<Hash> = {
  tags: ['$hash'],
  accepts: (source) => kindOf(source) === 'Object',
  from: (source, context, tag) => toHash(tag ? asRecord(source, tag)[tag] : source, context),
  to: toPlain,
};
