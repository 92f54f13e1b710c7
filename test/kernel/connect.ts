import { Connection } from '../../src/kernel/connection';
import { Server } from '../../src/kernel/server';
import { REDIS_8_0 } from '../../src/profiles/redis-8.0';

const plain = (reply) => reply?.message ?? reply?.text ?? reply?.items ?? reply;

/** A server whose clock stands at the start of a second. */
export function frozenServer(): Server {
  const server = new Server(REDIS_8_0);
  server.clock.freeze(1_700_000_000_000);
  return server;
}

/** A connection whose `send` takes words and gives the reply, with errors and statuses as their text. */
export function connect(server: Server, address?: string) {
  const peer = {
    replies: [] as any[],
    isClosed: false,
    send(line: string) {
      const count = peer.replies.length;
      connection.receive(`${line}\r\n`);
      return peer.replies[count];
    },
  };
  const connection = new Connection(server, {
    address,
    send: (reply) => void peer.replies.push(plain(reply)),
    close: () => void (peer.isClosed = true),
  });
  return peer;
}
