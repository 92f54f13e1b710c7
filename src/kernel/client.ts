import { Dict } from '../data/dict';
import type { Bytes, Protocol, Reply } from '../protocol/reply';
import type { Permissions } from '../features/acl/permissions';
import type { User } from '../features/acl/users';
import { BLOCKED, type Block, type BlockRequest } from './blocking';
import type { Command } from './commands/command';
import type { Database } from './database';
import { MultiMap } from '../data/multi-map';
import type { SubscriptionKind } from '../features/pubsub/pubsub';
import type { ServerState } from './server-state';
import type { Tracker } from '../features/tracking/tracking';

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

export interface Transaction {
  readonly queue: { readonly command: Command; readonly args: Bytes[] }[];
  /** Whether a command was refused while queuing, which makes EXEC abort. */
  hasFailed: boolean;
}

/** One caller of commands, and the context that each handler gets. Scripts and `server.call` have no link. */
export class Client {
  readonly id: number;
  db: Database;
  protocol: Protocol = 2;
  name: Bytes = '';
  libraryName: Bytes = '';
  libraryVersion: Bytes = '';
  /** The command being run, or else the last one. */
  command?: Command = undefined;
  args: Bytes[] = [];
  /** The last command that it sent itself, as opposed to one that its EXEC ran. */
  lastCommand?: Command = undefined;
  /** For a script's client, the one that ran the script. */
  caller?: Client = undefined;
  /** For a script's client, whether it may go on writing past `maxmemory`. */
  isExemptFromOom = false;
  /** For a script's client on a cluster's node, whether its keys must all be in one slot. */
  keepsToOneSlot = false;
  readonly createdAt: number;
  activeAt: number;

  user: User;
  isAuthenticated: boolean;
  tracker?: Tracker = undefined;
  isMonitor = false;
  isNoEvict = false;
  isNoTouch = false;
  /** How many of the coming replies CLIENT REPLY has asked not to be sent. */
  mutedReplies = 0;

  transaction?: Transaction = undefined;
  isInExec = false;
  readonly watched = new MultiMap<Database>();
  isWatchBroken = false;

  readonly subscriptions: Record<SubscriptionKind, Dict<true>> = {
    channel: new Dict(),
    pattern: new Dict(),
    shard: new Dict(),
  };
  blocked?: Block = undefined;
  /** How many things other than blocking keep its input waiting: a pause, a delay, a full socket. */
  holds = 0;
  /** The command that a pause keeps waiting. */
  postponed?: Bytes[] = undefined;
  closesAfterReply = false;
  isClosed = false;
  private deferredPushes?: Reply[] = undefined;

  constructor(
    readonly server: ServerState,
    readonly link?: Link,
  ) {
    this.id = link ? server.nextClientId++ : 0;
    this.db = server.databases[0];
    this.createdAt = this.activeAt = link ? server.clock.stamp() : server.stamp;
    this.user = server.users.default;
    this.isAuthenticated = !server.users.requiresAuthentication;
  }

  /** The client on whose behalf it acts: itself, unless it is a script's. */
  get origin(): Client {
    return this.caller ?? this;
  }

  /** Undefined if it may do everything, as `server.call` always may. */
  get permissions(): Permissions | undefined {
    const { link, user } = this.origin;
    return link && user.permissions;
  }

  get mustAuthenticate(): boolean {
    return !this.isAuthenticated && this.link !== undefined && this.server.users.requiresAuthentication;
  }

  /** A connection in memory gets a made-up one, which CLIENT KILL knows it by. */
  get address(): string {
    return this.link?.address ?? `127.0.0.1:${FIRST_EPHEMERAL_PORT + (this.id % EPHEMERAL_PORTS)}`;
  }

  get localAddress(): string {
    return this.link?.localAddress ?? `127.0.0.1:${this.server.config.port}`;
  }

  get isSubscribed(): boolean {
    const { channel, pattern, shard } = this.subscriptions;
    return channel.size + pattern.size + shard.size > 0;
  }

  /** False inside a transaction or a script, where a blocking command answers at once. */
  get canBlock(): boolean {
    return this.link !== undefined && !this.isInExec;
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
    this.sendDeferredPushes();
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

  watch(key: Bytes): void {
    // A key that is already past its time goes first, so that its going is no change.
    this.db.peek(key);
    this.watched.add(key, this.db);
    this.db.watchers.add(key, this);
  }

  unwatch(): void {
    this.watched.forEach((databases, key) => databases.forEach((db) => db.watchers.remove(key, this)));
    this.watched.clear();
    this.isWatchBroken = false;
  }

  breakWatch(): void {
    this.unwatch();
    this.isWatchBroken = true;
  }

  endTransaction(): void {
    this.transaction = undefined;
    this.unwatch();
  }

  /** Ends its transaction, subscriptions, monitoring and tracking. */
  leaveModes(): void {
    this.endTransaction();
    this.server.pubsub.unsubscribeAll(this);
    this.server.tracking?.stop(this);
    this.server.monitors.delete(this);
    this.isMonitor = false;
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
    this.server.pause?.waiting.delete(this);
    this.server.clients.delete(this.id);
    this.link?.close();
  }
}
