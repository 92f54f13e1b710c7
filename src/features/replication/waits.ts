import type { BlockRequest } from '../../kernel/blocking';
import type { Client } from '../../kernel/client';
import type { Server } from '../../kernel/server';
import type { Reply } from '../../protocol/reply';
import { topologyOf } from './topology';

const conditions = new WeakMap<BlockRequest, () => boolean>();

/** Blocks until so many replicas have all of a client's writes, or until the timeout. */
export function waitForReplicas(
  client: Client,
  wanted: number,
  timeout: number,
  reply: (replicas: number) => Reply,
): Reply {
  const count = (): number => topologyOf(client.server)?.acknowledgements?.(client) ?? 0;
  if (count() >= wanted) return reply(count());
  const request: BlockRequest = {
    keys: [],
    type: 'none',
    timeout,
    get timeoutReply() {
      return reply(count());
    },
  };
  conditions.set(request, () => count() >= wanted);
  return client.block(request);
}

/** For when one of a master's replicas has caught up. */
export function answerWaiting(server: Server): void {
  server.turn(() => {
    for (const client of server.blocking.clients) {
      const request = client.blocked?.request;
      if (request && conditions.get(request)?.()) server.blocking.answer(client, request.timeoutReply);
    }
  });
}
