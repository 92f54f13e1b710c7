import type { Bytes, Protocol, Reply } from '../protocol/reply';
import { BLOCKED, type Block, type BlockRequest } from './blocking';
import type { Command } from './commands/command';
import type { Database } from './database';
import type { Note } from './history';
import type { Server } from './server';

const FIRST_EPHEMERAL_PORT = 49152;
const EPHEMERAL_PORTS = 16384;

/** SUBSCRIBE and its like answer with pushes, which CLIENT REPLY does not silence. */
const isPushed = (reply: Reply): boolean => (reply as { kind?: string } | null)?.kind === 'sequence';

/** A client's connection, as the server's state sees it. */
export interface Link {
  send(reply: Reply, protocol: Protocol): void;
  /** Goes on with the input that is waiting. */
  proceed(): void;
  close(): void;
  readonly address?: string;
  readonly localAddress?: string;
}

/** One run of a script, which has a client of its own. */
export interface ScriptRun {
  readonly caller: Client;
  /** The flags that it declares. Undefined for a script with no shebang. */
  readonly flags?: readonly string[];
}

/** One caller of commands, and the context that each handler gets. Scripts and `server.call` have no link. */
export class Client {
  readonly id: number;
  db: Database;
  protocol: Protocol = 2;
  name: Bytes = '';
  /** The command being run, or else the last one. */
  command?: Command = undefined;
  args: Bytes[] = [];
  /** The last command that it sent itself, as opposed to one that its EXEC ran. */
  lastCommand?: Command = undefined;
  /** The history's note of that command. */
  note?: Note = undefined;
  /** Set on a script's client while the script runs. */
  script?: ScriptRun = undefined;
  readonly createdAt: number;
  activeAt: number;

  isAuthenticated: boolean;
  /** Whether its reads leave a key's time of last use alone. */
  isNoTouch = false;
  /** How many of the coming replies CLIENT REPLY has asked not to be sent. */
  mutedReplies = 0;

  /** Whether it is running queued commands, none of which may block. */
  isInBatch = false;
  /** Whether it runs the commands of one request of Upstash's REST protocol, which has a few options of its own. */
  isRestRequest = false;
  /** The modules from which it awaits messages. */
  readonly listensTo = new Set<object>();
  blocked?: Block = undefined;
  /** How many things other than blocking keep its input waiting: a pause, a delay, a full socket. */
  holds = 0;
  /** The command that waits to be dispatched again. */
  postponed?: Bytes[] = undefined;
  closesAfterReply = false;
  isClosed = false;
  private deferredPushes?: Reply[] = undefined;

  constructor(
    readonly server: Server,
    readonly link?: Link,
  ) {
    this.id = link ? server.nextClientId++ : 0;
    this.db = server.databases[0];
    this.createdAt = this.activeAt = link ? server.clock.stamp() : server.stamp;
    this.isAuthenticated = !server.requiresAuthentication;
  }

  /** The client on whose behalf it acts: itself, unless it is a script's. */
  get origin(): Client {
    return this.script?.caller ?? this;
  }

  /** For a key that the command finds by itself. Those in its key specs have been checked before it runs. */
  mayUse(key: Bytes, access: 'read' | 'write'): boolean {
    return this.server.keyGuards.active.every((allows) => allows(this, key, access));
  }

  get mustAuthenticate(): boolean {
    return !this.isAuthenticated && this.link !== undefined && this.server.requiresAuthentication;
  }

  /** A connection in memory gets a made-up one, which CLIENT KILL knows it by. */
  get address(): string {
    return this.link?.address ?? `127.0.0.1:${FIRST_EPHEMERAL_PORT + (this.id % EPHEMERAL_PORTS)}`;
  }

  get localAddress(): string {
    return this.link?.localAddress ?? `127.0.0.1:${this.server.config.port}`;
  }

  /** False inside a transaction, a script or a REST request, where a blocking command answers at once. */
  get canBlock(): boolean {
    return this.link !== undefined && !this.isInBatch && !this.isRestRequest;
  }

  /** A blocking handler returns this when it has nothing to give. It is run again when one of the keys is ready. */
  block(request: BlockRequest): Reply {
    if (!this.canBlock) return request.timeoutReply;
    this.server.blocking.block(this, request);
    return BLOCKED;
  }

  /** Keeps the client's next commands waiting until the returned function is called, once. */
  hold(): () => void {
    this.holds++;
    return () => {
      this.holds--;
      this.server.wake(this);
    };
  }

  reply(reply: Reply): void {
    this.activeAt = this.server.stamp;
    if (this.mutedReplies === 0 || isPushed(reply)) this.link?.send(reply, this.protocol);
    if (this.mutedReplies > 0) this.mutedReplies--;
    if (this.deferredPushes) this.sendDeferredPushes();
  }

  sendDeferredPushes(): void {
    const pushes = this.deferredPushes;
    this.deferredPushes = undefined;
    if (pushes) for (const frame of pushes) this.link?.send(frame, this.protocol);
  }

  /** Sends a frame that answers no command. One caused by the client's own command follows that command's reply. */
  push(frame: Reply): void {
    if (this.server.current === this) (this.deferredPushes ??= []).push(frame);
    else this.link?.send(frame, this.protocol);
  }

  /** Has every module drop what it holds for the client. */
  leaveModes(): void {
    for (const attachment of this.server.attachments.all()) attachment.release?.(this);
  }

  /** Closes it; but if that is the work of its own command, only once that has been answered. */
  kill(): void {
    if (this.server.current === this) this.closesAfterReply = true;
    else this.close();
  }

  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.leaveModes();
    this.server.blocking.release(this);
    this.server.history.abandon(this);
    this.server.clients.delete(this.id);
    this.link?.close();
  }
}
