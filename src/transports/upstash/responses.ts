// Spells replies as Upstash does: JSON in RESP2's shapes, RESP2 itself, or server-sent events.
import { fromBuffer, oneLine, toBuffer, toText } from '../../protocol/bytes';
import { formatDouble } from '../../protocol/double';
import { ReplyEncoder } from '../../protocol/encoder';
import { inPairs, ReplyError, type Bytes, type Reply } from '../../protocol/reply';
import type { Rejection, RestResponse } from './messages';
import type { Format } from './plan';

const JSON_TYPE = 'application/json; charset=utf-8';

type Quote = (bytes: Bytes) => string;
const asText: Quote = (bytes) => JSON.stringify(toText(bytes));
const asBase64: Quote = (bytes) => `"${toBuffer(bytes).toString('base64')}"`;

/** JSON.stringify would not do, as an integer may have 64 bits. */
function toJson(reply: Reply, quote: Quote): string {
  if (typeof reply === 'string') return quote(reply);
  if (typeof reply === 'boolean') return `${Number(reply)}`;
  if (reply === null || typeof reply !== 'object') return `${reply}`;
  if (Array.isArray(reply)) return `[${reply.map((item) => toJson(item, quote)).join()}]`;
  if (!('kind' in reply)) return quote(fromBuffer(reply));
  if (reply.kind === 'error') return quote(oneLine(reply.message));
  if (reply.kind === 'null-array') return 'null';
  if (reply.kind === 'double') return quote(reply.text ?? formatDouble(reply.value));
  if ('text' in reply) return quote(reply.text);
  const { kind, items } = reply;
  // An attribute is a note on the reply that follows it.
  if (kind === 'sequence') return toJson(items.at(-1) ?? null, quote);
  return toJson(kind === 'keyed' ? inPairs(items) : items, quote);
}

const isOk = (reply: Reply): boolean =>
  typeof reply === 'object' && reply !== null && 'kind' in reply && reply.kind === 'status' && reply.text === 'OK';

function toOutcome(reply: Reply, format: Format): string {
  if (reply instanceof ReplyError) return `{"error":${asText(oneLine(reply.message))}}`;
  return `{"result":${toJson(reply, format === 'base64' && !isOk(reply) ? asBase64 : asText)}}`;
}

function toResp(replies: Reply[]): Buffer {
  const encoder = new ReplyEncoder();
  for (const reply of replies) encoder.add(reply, 2);
  return Buffer.concat(encoder.take());
}

function response(status: number, body: string | Buffer, syncToken: string): RestResponse {
  const type = typeof body === 'string' ? JSON_TYPE : 'application/octet-stream';
  return { kind: 'response', status, headers: { 'content-type': type, 'upstash-sync-token': syncToken }, body };
}

export const replyResponse = (reply: Reply, format: Format, syncToken: string): RestResponse =>
  response(
    reply instanceof ReplyError ? 400 : 200,
    format === 'resp2' ? toResp([reply]) : toOutcome(reply, format),
    syncToken,
  );

export function batchResponse(replies: Reply[], format: Format, syncToken: string): RestResponse {
  const body = format === 'resp2' ? toResp(replies) : `[${replies.map((reply) => toOutcome(reply, format)).join()}]`;
  return response(200, body, syncToken);
}

export const rejectionResponse = ({ status, message }: Rejection): RestResponse => ({
  kind: 'response',
  status,
  headers: { 'content-type': JSON_TYPE },
  body: JSON.stringify({ error: message }),
});

export const STREAM_RESPONSE: RestResponse = {
  kind: 'response',
  status: 200,
  headers: { 'content-type': 'text/event-stream', 'cache-control': 'no-cache' },
};

/**
 * The client takes each line that starts with `data: ` for a message of its own. So a message's later lines leave out
 * the space, which the standard allows, and its text cannot pass for another message.
 */
const toEvent = (text: Bytes): string => `data: ${toText(text).replace(/(?:\r\n?|\n)( ?)/g, '\ndata:$1$1')}\n\n`;

/** Whether SUBSCRIBE, PSUBSCRIBE or MONITOR has done its work, and was neither refused nor stubbed. */
export const opensStream = (reply: Reply): boolean =>
  isOk(reply) || (reply as { kind?: string } | null)?.kind === 'sequence';

/** For what SUBSCRIBE, PSUBSCRIBE and MONITOR send. */
export function toEvents(frame: Reply): string {
  if (isOk(frame)) return toEvent('"OK"');
  const { kind, text, items } = frame as { kind: string; text: Bytes; items: Reply[] };
  if (kind === 'status') return toEvent(text);
  return kind === 'sequence' ? items.map(toEvents).join('') : toEvent(items.join());
}
