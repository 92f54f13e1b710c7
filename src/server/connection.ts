import { MAX_BYTES_LENGTH } from '../protocol/bytes';
import { RequestParser, type RequestLimits } from '../protocol/parser';
import { ReplyError, type Bytes, type Protocol, type Reply } from '../protocol/reply';
import { Client, type Link } from '../state/client';
import type { Server } from './server';

/** The far end of a connection: an in-memory socket or a TCP one. */
export interface Peer {
  /** Called at once for each reply and each push. */
  send(reply: Reply, protocol: Protocol): void;
  /** The connection is over, and nothing more will be sent. */
  close(): void;
  /** The connection has done what it can with its input, so `waiting` may have changed. */
  idle?(): void;
  /** As CLIENT LIST shows them, `host:port`. */
  readonly address?: string;
  readonly localAddress?: string;
}

/** A connection's life: bytes in, commands run in order, replies out. */
export class Connection implements Link, RequestLimits {
  readonly client: Client;
  private readonly parser = new RequestParser(this);
  private submitted?: Bytes[] = undefined;
  private hasPeerLeft = false;

  constructor(
    private readonly server: Server,
    private readonly peer: Peer,
  ) {
    this.client = new Client(server, this);
    if (server.clients.size >= server.config.maxclients) {
      this.turnAway();
      return;
    }
    server.clients.set(this.client.id, this.client);
    server.stats.connectionsReceived++;
    server.idleTimeout?.schedule();
  }

  get address(): string | undefined {
    return this.peer.address;
  }

  get localAddress(): string | undefined {
    return this.peer.localAddress;
  }

  /** Whether it waits for something that may end by itself, or for something that only another client can do. */
  get waiting(): 'no' | 'timed' | 'forever' {
    const { blocked, holds, isSubscribed, isMonitor } = this.client;
    if (blocked?.timer || holds > 0) return 'timed';
    return blocked || isSubscribed || isMonitor ? 'forever' : 'no';
  }

  get maxBulkLength(): number {
    return this.server.config['proto-max-bulk-len'];
  }

  get isAuthenticated(): boolean {
    return !this.client.mustAuthenticate;
  }

  /** Takes RESP. A string holds one byte in each character. */
  receive(chunk: Bytes | Buffer): void {
    if (this.client.isClosed) return;
    if (typeof chunk === 'string') this.parser.feed(chunk);
    else {
      for (let at = 0; at < chunk.length; at += MAX_BYTES_LENGTH / 2) {
        this.parser.feed(chunk.toString('latin1', at, at + MAX_BYTES_LENGTH / 2));
      }
    }
    this.server.wake(this.client);
    if (this.parser.size > this.server.config['client-query-buffer-limit']) {
      this.server.stats.queryBufferDisconnections++;
      this.server.turn(() => this.client.close());
    }
  }

  /** Takes a command that needs no parsing. */
  submit(args: Bytes[]): void {
    if (this.submitted || !this.parser.isIdle) {
      return this.receive(`*${args.length}\r\n${args.map((arg) => `$${arg.length}\r\n${arg}\r\n`).join('')}`);
    }
    this.submitted = args;
    this.server.wake(this.client);
  }

  /** The peer has gone away, or the server has closed the client. */
  close(): void {
    if (!this.client.isClosed) {
      this.hasPeerLeft = true;
      this.server.turn(() => this.client.close());
    } else if (!this.hasPeerLeft) {
      this.hasPeerLeft = true;
      this.peer.close();
    }
  }

  send(reply: Reply, protocol: Protocol): void {
    if (!this.hasPeerLeft) this.peer.send(reply, protocol);
  }

  proceed(): void {
    const { client, server } = this;
    while (!client.isClosed && !client.blocked && client.holds === 0) {
      const { postponed } = client;
      client.postponed = undefined;
      const args = postponed ?? this.nextCommand();
      if (!args) break;
      if (postponed || !server.interceptor?.(client, args)) server.process(client, args);
    }
    this.peer.idle?.();
  }

  private turnAway(): void {
    this.client.isClosed = true;
    this.server.stats.connectionsRejected++;
    // Later, since the peer does not have this connection yet.
    void Promise.resolve().then(() => {
      this.send(new ReplyError('ERR max number of clients reached'), 2);
      this.close();
    });
  }

  private nextCommand(): Bytes[] | undefined {
    const { submitted } = this;
    this.submitted = undefined;
    try {
      return submitted ?? this.parser.next();
    } catch (error) {
      if (!(error instanceof ReplyError)) throw error;
      this.client.reply(this.server.stats.countRefusal(undefined, error));
      this.client.close();
      return undefined;
    }
  }
}
