import { fromText } from '../src/protocol/bytes';
import { ReplyEncoder } from '../src/protocol/encoder';
import type { Bytes, Protocol, Reply } from '../src/protocol/reply';
import type { Connection, Peer } from '../src/server/connection';
import type { Address } from '../src/testing/address';
import { dial } from '../src/testing/registry';
import { builtin } from './loader/host';
import { leaveProcessToRunner, setHolding } from './runtime/keep-alive';
import { nextTick, nextTurn, soon } from './runtime/scheduling';
import { asNodeTimer } from './runtime/timers';

const { EventEmitter } = builtin('node:events') as typeof import('node:events');
const toBytes = fromText;

/** Returns whether it has dealt with the reply. */
type ReplyTaker = (reply: Reply, protocol: Protocol) => boolean;

const ipOf = (host: string): string => (host === 'localhost' ? '127.0.0.1' : host);

function connectionRefused(address: Address): Error {
  const { ECONNREFUSED } = (builtin('node:os') as typeof import('node:os')).constants.errno;
  const target = 'path' in address ? { address: address.path } : { address: ipOf(address.host), port: address.port };
  const error = new Error(`connect ECONNREFUSED ${Object.values(target).join(':')}`);
  return Object.assign(error, { errno: -ECONNREFUSED, code: 'ECONNREFUSED', syscall: 'connect' }, target);
}

/**
 * The part of `net.Socket` that the clients use, connected to an in-memory server. A command runs as it is written,
 * and its reply arrives a moment later. It is no `stream.Duplex`, because streams stall under fake timers.
 */
export class MemorySocket extends EventEmitter {
  connecting = true;
  destroyed = false;
  readable = true;
  writable = true;
  remoteAddress: string | undefined;
  remotePort: number | undefined;

  // Private names keep the server out of a client that is logged, compared or cloned.
  #connection: Connection | undefined;
  readonly #encoder = new ReplyEncoder();
  /** Each reply, followed by its protocol. */
  #replies: Reply[] = [];
  #staged: Bytes[][] = [];
  #takeReply: ReplyTaker | undefined;
  #earlyWrites: (string | Buffer)[] = [];
  #referenced = true;
  #holding = false;
  #idleMs = 0;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(
    address: Address,
    readonly encrypted: boolean,
  ) {
    super();
    nextTurn(() => this.#connect(address));
  }

  write(chunk: string | Buffer): boolean {
    if (this.connecting) {
      this.#earlyWrites.push(chunk);
      return true;
    }
    const staged = this.#staged;
    this.#staged = [];
    for (let i = 0; i < staged.length; i++) this.#connection?.submit(staged[i]);
    if (chunk !== '') this.#connection?.receive(typeof chunk === 'string' ? toBytes(chunk) : chunk);
    if (this.#idleMs > 0) this.#restartIdleTimer();
    return true;
  }

  /** Takes a command that needs no parsing. It goes to the server with the next write. */
  stage(command: Bytes[]): void {
    this.#staged.push(command);
  }

  /** A reply that is taken is not spelled in RESP. */
  offerRepliesTo(taker: ReplyTaker): void {
    this.#takeReply = taker;
  }

  end(): this {
    this.writable = false;
    if (this.#connection) this.#hangUp();
    return this;
  }

  destroySoon(): void {
    this.end();
  }

  destroy(error?: Error): this {
    if (this.destroyed) return this;
    this.destroyed = true;
    this.connecting = this.readable = this.writable = false;
    this.#disconnect();
    this.setTimeout(0);
    if (error) nextTick(() => this.emit('error', error));
    nextTurn(() => this.emit('close', error !== undefined));
    return this;
  }

  setTimeout(ms: number, onTimeout?: () => void): this {
    this.#idleMs = ms;
    if (onTimeout) this.once('timeout', onTimeout);
    this.#restartIdleTimer();
    return this;
  }

  ref(): this {
    this.#referenced = true;
    this.#updateHold();
    return this;
  }

  unref(): this {
    this.#referenced = false;
    this.#updateHold();
    return this;
  }

  // Memory has no packets to tune or to gather.
  setNoDelay(): this {
    return this;
  }

  setKeepAlive(): this {
    return this;
  }

  resume(): this {
    return this;
  }

  cork(): void {}

  uncork(): void {}

  #connect(address: Address): void {
    if (this.destroyed) return;
    leaveProcessToRunner();
    this.#connection = dial(address, this.#peer());
    if (!this.#connection) {
      this.destroy(connectionRefused(address));
      return;
    }
    this.connecting = false;
    if ('host' in address) {
      this.remoteAddress = ipOf(address.host);
      this.remotePort = address.port;
    }
    for (const chunk of this.#earlyWrites.splice(0)) this.write(chunk);
    this.emit('connect');
    if (this.encrypted) this.emit('secureConnect');
    if (!this.writable) this.end();
  }

  #peer(): Peer {
    return {
      send: (reply, protocol) => {
        if (this.#replies.push(reply, protocol) === 2) soon(this.#deliver);
      },
      close: () => {
        if (!this.#connection) return;
        this.#connection = undefined;
        this.#hangUp();
      },
      idle: () => this.#updateHold(),
    };
  }

  readonly #deliver = (): void => {
    const replies = this.#replies;
    this.#replies = [];
    if (this.#idleMs > 0) this.#restartIdleTimer();
    let next = 0;
    // A second listener, such as a timeout's, must see the bytes.
    const take = this.listenerCount('data') === 1 ? this.#takeReply : undefined;
    while (next < replies.length && !this.destroyed && take?.(replies[next], replies[next + 1] as Protocol)) next += 2;
    if (next === replies.length) return;
    for (; next < replies.length; next += 2) this.#encoder.add(replies[next], replies[next + 1] as Protocol);
    for (const chunk of this.#encoder.take()) if (!this.destroyed) this.emit('data', chunk);
  };

  /** An orderly end: the client gets the last replies, and has a turn to act on them. */
  #hangUp(): void {
    this.#disconnect();
    soon(() =>
      nextTurn(() => {
        if (this.destroyed) return;
        this.readable = false;
        this.emit('end');
        this.destroy();
      }),
    );
  }

  #disconnect(): void {
    const connection = this.#connection;
    this.#connection = undefined;
    connection?.close();
    this.#updateHold();
  }

  /** A client that waits for the server keeps a program running, as its socket would. */
  #updateHold(): void {
    const waiting = this.#connection !== undefined && this.#connection.waiting !== 'no';
    const holding = waiting && this.#referenced && !leaveProcessToRunner();
    if (holding !== this.#holding) setHolding(this, (this.#holding = holding));
  }

  #restartIdleTimer(): void {
    if (this.#idleTimer) clearTimeout(this.#idleTimer);
    const watched = this.#idleMs > 0 && !this.connecting && this.listenerCount('timeout') > 0;
    this.#idleTimer = watched ? asNodeTimer(setTimeout(() => this.emit('timeout'), this.#idleMs)).unref() : undefined;
  }
}
