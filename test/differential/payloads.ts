import type { Looser } from '../../compat-suite/harness/looser';
import { isScalar } from '../../compat-suite/harness/value';
import { TYPE } from '../../src/rdb/format';
import { openPayload } from '../../src/rdb/payload';

const ITEM = { end: 0, double: 4, string: 5 };

/** Spells out the items in the DUMP of a module's value, since two compressors need not give the same bytes. */
export const unpacked: Looser = (reply) => {
  const input = isScalar(reply) ? openPayload(reply.text, () => true) : undefined;
  if (input?.byte() !== TYPE.module) return reply;
  const items: unknown[] = [input.number()];
  for (let tag; (tag = input.number()) !== ITEM.end;) {
    if (tag === ITEM.string) items.push(`x${input.blob().toString('hex')}`);
    else items.push(tag === ITEM.double ? `${input.double()}d` : input.number());
  }
  return { type: '', text: items.join(' ') };
};
