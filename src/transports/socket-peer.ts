import type { Socket } from 'node:net';
import { hostAndPort } from '../data/hosts';
import { isSubscribed } from '../features/pubsub/pubsub';
import type { Client } from '../kernel/client';
import { Connection, type Peer } from '../kernel/connection';
import type { Server } from '../kernel/server';
import { ReplyEncoder } from '../protocol/encoder';
import type { Bytes, Protocol, Reply } from '../protocol/reply';

/** Replies are gathered up to this size before they are written. */
const BATCH_BYTES = 1 << 18;
/** With this much unsent, the client's next commands wait. Its input is still read, or a long pipeline would deadlock. */
const BACKLOG_BYTES = 16 * 1024 * 1024;

const PUBSUB_LIMIT = /pubsub (\d+)/;

/** A connection that opens with this word is a link from another process, and no client. */
export const LINK_WORD = 'redis-double-link';

/** Takes a link's socket and the rest of its first line, while the client that it was taken for is still there. */
export type TakeLink = (socket: Socket, greeting: Bytes, client: Client) => void;

/** Carries one connection over a socket that allows half-open use. */
export class SocketPeer implements Peer {
  readonly address: string;
  readonly localAddress: string;
  private readonly encoder = new ReplyEncoder();
  private readonly connection: Connection;
  private hasInputEnded = false;
  private release?: () => void = undefined;

  /** `path` is that of the Unix socket, if it is one. */
  constructor(
    private readonly server: Server,
    private readonly socket: Socket,
    path?: string,
    takeLink?: TakeLink,
  ) {
    this.address = hostAndPort(socket.remoteAddress ?? path, socket.remotePort);
    this.localAddress = hostAndPort(socket.localAddress ?? path, socket.localPort);
    const connection = (this.connection = new Connection(server, this));
    socket.once('data', (first: Buffer) => {
      if (takeLink && first.toString('latin1', 0, LINK_WORD.length) === LINK_WORD) {
        socket.removeAllListeners('end');
        takeLink(socket, first.toString('latin1', LINK_WORD.length), connection.client);
        server.stats.connectionsReceived--;
        return connection.close();
      }
      socket.on('data', (chunk: Buffer) => connection.receive(chunk));
      connection.receive(first);
    });
    socket.on('drain', () => {
      const { release } = this;
      this.release = undefined;
      release?.();
    });
    socket.on('end', () => {
      this.hasInputEnded = true;
      server.wake(connection.client);
    });
    // At once, as 'close' comes a moment later, and a blocked client must take nothing meanwhile.
    for (const event of ['error', 'close']) socket.on(event, () => connection.close());
  }

  send(reply: Reply, protocol: Protocol): void {
    this.encoder.add(reply, protocol);
    if (this.encoder.size >= BATCH_BYTES) this.write();
  }

  /** A client that has sent all it will still gets its replies, unless they wait on something other than itself. */
  idle(): void {
    if (!this.hasInputEnded || ((this.release ?? this.server.sleep) && !this.connection.client.blocked)) return;
    this.connection.close();
    this.flush();
    this.close();
  }

  close(): void {
    this.socket.destroySoon();
  }

  flush(): void {
    if (this.encoder.size > 0) this.write();
  }

  private write(): void {
    const { socket } = this;
    const chunks = this.encoder.take();
    if (!socket.writable) return;
    const backlog = socket.writableLength;
    for (const chunk of chunks) socket.write(chunk);
    const { client } = this.connection;
    if (backlog > 0 && isSubscribed(client) && backlog > this.subscriberLimit) socket.destroy();
    else if (socket.writableLength > BACKLOG_BYTES) this.release ??= client.hold();
  }

  private get subscriberLimit(): number {
    const limit = PUBSUB_LIMIT.exec(this.server.config['client-output-buffer-limit'])?.[1];
    return Number(limit) || Infinity;
  }
}
