import { fromBuffer, fromText, toText } from '../protocol/bytes';
import { formatDouble } from '../protocol/double';
import type { Bytes, Reply } from '../protocol/reply';
import type { Server } from '../server/server';
import type { Client } from '../state/client';

export type Argument = string | number | bigint | Uint8Array;

/** A reply in its RESP2 shape. An integer that a number cannot hold comes as a string. */
export type CallResult = string | number | null | CallResult[];

export function toBytes(argument: Argument): Bytes {
  if (typeof argument === 'string') return fromText(argument);
  if (typeof argument === 'number' || typeof argument === 'bigint') return `${argument}`;
  if (ArrayBuffer.isView(argument)) return fromBuffer(argument);
  throw new TypeError(
    `redis-double: expected a string, a number or a Buffer, not ${argument === null ? 'null' : typeof argument}`,
  );
}

function toResult(reply: Reply): CallResult {
  if (typeof reply === 'string') return toText(reply);
  if (reply === null || typeof reply === 'number') return reply;
  if (typeof reply === 'boolean') return Number(reply);
  if (typeof reply === 'bigint') return Number.isSafeInteger(Number(reply)) ? Number(reply) : `${reply}`;
  if (Array.isArray(reply)) return reply.map(toResult);
  if (!('kind' in reply)) return toText(fromBuffer(reply));
  if (reply.kind === 'error') throw Object.assign(new Error(toText(reply.message)), { name: 'ReplyError' });
  if (reply.kind === 'null-array') return null;
  if (reply.kind === 'double') return formatDouble(reply.value);
  if ('text' in reply) return toText(reply.text);
  const items = reply.items.map(toResult);
  return reply.kind === 'keyed' ? items.flatMap((item, i) => (i % 2 === 0 ? [[item, items[i + 1]]] : [])) : items;
}

/** Runs a command for a client that has no connection. */
export function call(server: Server, client: Client, args: Argument[]): CallResult {
  if (args.length === 0) throw new TypeError('redis-double: call() needs a command');
  const bytes = args.map(toBytes);
  return toResult(server.turn(() => server.dispatch(client, bytes)));
}
