import { fromBuffer, toText } from './bytes';
import { formatDouble } from './double';
import { inPairs, type Reply } from './reply';

export type Result<Failure> = string | number | null | Failure | Result<Failure>[];

/** A reply as plain values, in its RESP2 shape. An integer that a number cannot hold becomes a string. */
export function toResult<Failure>(reply: Reply, onError: (message: string) => Failure): Result<Failure> {
  if (typeof reply === 'string') return toText(reply);
  if (reply === null || typeof reply === 'number') return reply;
  if (typeof reply === 'boolean') return Number(reply);
  if (typeof reply === 'bigint') return Number.isSafeInteger(Number(reply)) ? Number(reply) : `${reply}`;
  if (Array.isArray(reply)) return reply.map((item) => toResult(item, onError));
  if (!('kind' in reply)) return toText(fromBuffer(reply));
  if (reply.kind === 'error') return onError(toText(reply.message));
  if (reply.kind === 'null-array') return null;
  if (reply.kind === 'double') return reply.text ?? formatDouble(reply.value);
  if ('text' in reply) return toText(reply.text);
  const items = reply.items.map((item) => toResult(item, onError));
  return reply.kind === 'keyed' ? inPairs(items) : items;
}
