import { MAX_BYTES_LENGTH } from '../protocol/bytes';
import { ReplyError, type Bytes, type Protocol, type Reply } from '../protocol/reply';
import { Client, type Link } from './client';
import { RequestParser, type RequestLimits } from './request-parser';
import type { Flushable, Server } from './server';

/** The far end of a connection: an in-memory socket or a TCP one. */
export interface Peer {
  /** Called at once for each reply and each push. */
  send(reply: Reply, protocol: Protocol): void;
  /** What was sent may now leave. The order of these calls is the order in which clients hear from the server. */
  flush?(): void;
  /** The connection is over, and nothing more will be sent. */
  close(): void;
  /** The connection has done what it can with its input, so `waiting` may have changed. */
  idle?(): void;
  /** As CLIENT LIST shows them, `host:port`. */
  readonly address?: string;
  readonly localAddress?: string;
}

export const spellCommand = (args: Bytes[]): Bytes =>
  `*${args.length}\r\n${args.map((arg) => `$${arg.length}\r\n${arg}\r\n`).join('')}`;

/** A connection's life: bytes in, commands run in order, replies out. */
export class Connection implements Link, RequestLimits, Flushable {
  readonly client: Client;
  nextToFlush: Flushable | undefined = undefined;
  private readonly parser = new RequestParser(this);
  /** Commands that need no parsing, while any are left, and how many of them have been taken. */
  private submitted?: Bytes[][] = undefined;
  private taken = 0;
  /** Whether it has had any RESP. */
  private usesParser = false;
  private isFlushDue = false;
  private hasPeerLeft = false;
  private owesRefusal = false;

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
    server.turnEnds.emit();
  }

  get address(): string | undefined {
    return this.peer.address;
  }

  get localAddress(): string | undefined {
    return this.peer.localAddress;
  }

  /** Whether it waits for something that may end by itself, or for something that only another client can do. */
  get waiting(): 'no' | 'timed' | 'forever' {
    const { blocked, holds, listensTo } = this.client;
    if (blocked?.timer || holds > 0) return 'timed';
    return blocked || listensTo.size > 0 ? 'forever' : 'no';
  }

  get maxBulkLength(): number {
    return this.server.config['proto-max-bulk-len'];
  }

  get isAuthenticated(): boolean {
    return !this.client.mustAuthenticate;
  }

  /** Takes RESP. A string holds one byte in each character. */
  receive(chunk: Bytes | Buffer): void {
    if (this.client.isClosed) return this.sendRefusal();
    this.usesParser = true;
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

  /** Takes over one or more commands that need no parsing, and came in one write. */
  submit(commands: Bytes[][]): void {
    // The parser is what holds a command to these limits.
    const isLimited = this.maxBulkLength < MAX_BYTES_LENGTH || this.client.mustAuthenticate;
    if (isLimited || this.submitted || (this.usesParser && !this.parser.isIdle)) {
      for (const args of commands) this.receive(spellCommand(args));
      return;
    }
    this.submitted = commands;
    this.taken = 0;
    this.server.wake(this.client);
  }

  /** The peer has gone away, or the server has closed the client. */
  close(): void {
    if (!this.client.isClosed) {
      this.hasPeerLeft = true;
      // A sleeping server has yet to read what the peer sent before it left.
      if (this.server.sleep && !this.client.blocked) this.server.wake(this.client);
      else this.server.turn(() => this.client.close());
    } else if (!this.hasPeerLeft) {
      this.hasPeerLeft = true;
      if (!this.server.sleep) this.flush();
      this.peer.close();
    }
  }

  send(reply: Reply, protocol: Protocol): void {
    if (this.hasPeerLeft) return;
    this.peer.send(reply, protocol);
    if (this.isFlushDue) return;
    this.isFlushDue = true;
    this.server.flushAfterTurn(this);
  }

  flush(): void {
    this.isFlushDue = false;
    this.peer.flush?.();
  }

  proceed(): void {
    const { client, server } = this;
    while (!client.isClosed && !client.blocked && client.holds === 0) {
      if (server.sleep) {
        server.sleep.postpone(client);
        break;
      }
      const { postponed } = client;
      client.postponed = undefined;
      const args = postponed ?? this.nextCommand();
      if (!args) break;
      server.process(client, args, postponed !== undefined);
    }
    if (this.hasPeerLeft && !server.sleep) client.close();
    this.peer.idle?.();
  }

  private turnAway(): void {
    this.client.isClosed = true;
    this.server.stats.connectionsRejected++;
    // Later, since the peer does not have this connection yet. In a `*Sync` call no promise settles, so input sends it too.
    this.owesRefusal = true;
    void Promise.resolve().then(() => this.sendRefusal());
  }

  private sendRefusal(): void {
    if (!this.owesRefusal) return;
    this.owesRefusal = false;
    this.send(new ReplyError('ERR max number of clients reached'), 2);
    this.close();
  }

  private nextCommand(): Bytes[] | undefined {
    const { submitted } = this;
    if (submitted) {
      if (this.taken === submitted.length - 1) this.submitted = undefined;
      return submitted[this.taken++];
    }
    if (!this.usesParser) return undefined;
    try {
      return this.parser.next();
    } catch (error) {
      if (!(error instanceof ReplyError)) throw error;
      this.client.reply(this.server.stats.countRefusal(undefined, error));
      this.client.close();
      return undefined;
    }
  }
}
