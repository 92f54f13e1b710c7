import { ReplyEncoder } from './encoder';
import type { Protocol, Reply } from './reply';

const HEADER_OVERHEAD = '$\r\n'.length;

/** How many bytes a reply takes, or a command, which is spelled as a list. The common kinds are not spelled out for it. */
export function encodedLength(reply: Reply, protocol: Protocol): number {
  if (typeof reply === 'string') return HEADER_OVERHEAD + `${reply.length}`.length + reply.length + 2;
  if (typeof reply === 'number') return HEADER_OVERHEAD + `${reply}`.length;
  if (Array.isArray(reply)) {
    let length = HEADER_OVERHEAD + `${reply.length}`.length;
    for (const item of reply) length += encodedLength(item, protocol);
    return length;
  }
  const encoder = new ReplyEncoder();
  encoder.add(reply, protocol);
  return encoder.size;
}
