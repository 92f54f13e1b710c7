import {
  dial,
  dialElsewhere,
  fromText,
  stall,
  type Address,
  type Bytes,
  type ClientConnection,
  type DistantPeer,
  type Peer,
  type Reply,
} from '../src/core';
import { Delivery, type ReplyTaker } from './delivery';
import { gather } from './gather';
import { builtin } from './loader/host';
import { AsyncContext } from './runtime/async-context';
import { watchFile } from './runtime/jest-file';
import { leaveProcessToRunner, setHolding } from './runtime/keep-alive';
import { afterPromiseJobs, asNetworkEvent, nextTick, nextTurn } from './runtime/scheduling';
import { asNodeTimer } from './runtime/timers';
import { connectionRefused, ipOf, writeAfterEnd } from './socket-errors';

const { EventEmitter } = builtin('node:events') as typeof import('node:events');
const { isArray } = Array;

/**
 * The part of `net.Socket` that the clients use, connected to an in-memory server. A command runs as it is written,
 * and its reply takes a turn of the event loop. It is no `stream.Duplex`, because streams stall under fake timers.
 */
export class MemorySocket extends EventEmitter {
  /** Whether a client that speaks in values has corked its socket, so that what it encodes now is written there. */
  static awaitsCommands = false;

  connecting = true;
  destroyed = false;
  readable = true;
  writable = true;
  remoteAddress: string | undefined;
  remotePort: number | undefined;

  // Private names keep the server out of a client that is logged, compared or cloned.
  #connection: ClientConnection | undefined;
  /** A socket's events run in the context that opened it, whoever causes them. */
  readonly #context = new AsyncContext();
  /** Each reply, followed by its protocol. */
  #replies: Reply[] = [];
  /** How much of `#replies` the server has let go. */
  #flushed = 0;
  #staged: Bytes[][] | undefined;
  #takeReply: ReplyTaker | undefined;
  readonly #speaksValues: boolean;
  /** What was written while connecting or corked. */
  #unsent: (string | Buffer)[] = [];
  #corks = 0;
  /** Whether another process has yet to accept or refuse it. */
  #isDialling = false;
  /** Whether it has met a server that hangs. Otherwise connecting takes no time, however far fake timers move. */
  #isStalled = false;
  #referenced = true;
  #holding = false;
  #idleMs = 0;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(
    address: Address,
    readonly encrypted: boolean,
    /** Whether the client writes lists of arguments, and takes a `Delivery` as `data`. */
    speaksValues = false,
  ) {
    super();
    this.#speaksValues = speaksValues;
    nextTurn(() => this.#connect(address));
  }

  write(chunk: string | Buffer | Bytes[]): boolean {
    if (!this.readable) this.destroy(writeAfterEnd());
    // A command comes only while it is corked.
    else if (isArray(chunk)) this.stage(chunk);
    else if (this.connecting || this.#corks > 0) this.#unsent.push(chunk);
    else this.#send(chunk);
    return true;
  }

  cork(): void {
    this.#corks++;
    MemorySocket.awaitsCommands = this.#speaksValues;
  }

  uncork(): void {
    MemorySocket.awaitsCommands = false;
    if (this.#corks > 0 && --this.#corks === 0) this.#sendUnsent();
  }

  /** Takes a command that needs no parsing. It goes to the server with the next write. */
  stage(command: Bytes[]): void {
    if (this.#staged) this.#staged.push(command);
    else this.#staged = [command];
  }

  /** A reply that is taken is not spelled in RESP. */
  offerRepliesTo(taker: ReplyTaker): void {
    this.#takeReply = (reply, protocol) => !this.destroyed && taker(reply, protocol);
  }

  /** Unlike a write or `destroy`, this reaches the server only after the code that is now running. */
  end(): this {
    this.writable = false;
    this.#corks = 0;
    this.#sendUnsent();
    afterPromiseJobs(() => this.#connection && this.#hangUp());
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
    this.#raise(() => {
      this.emit('close', error !== undefined);
      this.#context.emitDestroy();
    });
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

  // Memory has no packets to tune.
  setNoDelay(): this {
    return this;
  }

  setKeepAlive(): this {
    return this;
  }

  resume(): this {
    return this;
  }

  #connect(address: Address): void {
    if (this.destroyed) return;
    leaveProcessToRunner();
    this.#isDialling = dialElsewhere(address, () => this.#distantPeer(address));
    if (this.#isDialling) this.#updateHold();
    else if (stall(address, () => nextTurn(() => this.#connect(address)))) this.#stall();
    else this.#open(address, dial(address, this.#peer()));
  }

  #stall(): void {
    if (this.destroyed || this.#isStalled) return;
    this.#isDialling = this.#isStalled = true;
    this.#updateHold();
    this.#restartIdleTimer();
  }

  #open(address: Address, connection: ClientConnection | undefined): void {
    this.#isDialling = false;
    if (this.destroyed) return connection?.close();
    this.#connection = connection;
    if (!connection) {
      this.destroy(connectionRefused(address));
      return;
    }
    this.#updateHold();
    this.connecting = false;
    if (this.#isStalled) this.#restartIdleTimer();
    if ('host' in address) {
      this.remoteAddress = ipOf(address.host);
      this.remotePort = address.port;
    }
    if (this.#corks === 0) this.#sendUnsent();
    this.emit('connect');
    if (this.encrypted) this.emit('secureConnect');
    if (!this.writable) this.end();
  }

  #send(chunk: string | Buffer): void {
    const staged = this.#staged;
    if (staged) {
      this.#staged = undefined;
      this.#connection?.submit(staged);
    }
    if (chunk !== '') this.#connection?.receive(typeof chunk === 'string' ? fromText(chunk) : chunk);
    if (this.#idleMs > 0) this.#restartIdleTimer();
  }

  /** They go as one write, so that the server answers them together. */
  #sendUnsent(): void {
    if (this.connecting) return;
    const chunks = this.#unsent;
    if (chunks.length === 0) return this.#staged && this.#send('');
    this.#unsent = [];
    if (chunks.length === 1) this.#send(chunks[0]);
    else for (const chunk of gather(chunks)) this.#send(chunk);
  }

  #raise(event: () => void): void {
    asNetworkEvent(() => this.#context.runInAsyncScope(event));
  }

  #peer(): Peer {
    return {
      send: (reply, protocol) => void this.#replies.push(reply, protocol),
      flush: () => this.#flush(),
      close: () => {
        if (!this.#connection) return;
        this.#connection = undefined;
        this.#replies.length = this.#flushed;
        this.#hangUp();
      },
      idle: () => this.#updateHold(),
    };
  }

  #distantPeer(address: Address): DistantPeer {
    // Another process goes on after a Jest file has ended, when the file's code can no longer run.
    const isOver = watchFile();
    const emitData = (chunk: Buffer): void => {
      if (this.#idleMs > 0) this.#restartIdleTimer();
      if (!this.destroyed) this.emit('data', chunk);
    };
    const { close, idle } = this.#peer();
    return {
      connected: (connection) =>
        void (isOver() || this.#context.runInAsyncScope(() => this.#open(address, connection))),
      stalled: () => void (isOver() || this.#stall()),
      receive: (chunk) => void (isOver() || this.#raise(() => emitData(chunk))),
      close: () => void (isOver() || close()),
      idle: () => void (isOver() || idle?.()),
    };
  }

  #flush(): void {
    const { length } = this.#replies;
    if (this.#flushed === 0 && length > 0) asNetworkEvent(this.#deliverInContext);
    this.#flushed = length;
  }

  readonly #deliverInContext = (): void => this.#context.runInAsyncScope(this.#deliver);

  readonly #deliver = (): void => {
    const replies = this.#replies;
    this.#replies = replies.length > this.#flushed ? replies.splice(this.#flushed) : [];
    this.#flushed = 0;
    if (this.#idleMs > 0) this.#restartIdleTimer();
    const delivery = new Delivery(replies);
    if (this.#speaksValues) return void (this.destroyed || this.emit('data', delivery));
    // A second listener, such as a timeout's, must see the bytes.
    const rest = delivery.offerTo(this.listenerCount('data') === 1 ? this.#takeReply : undefined);
    for (let i = 0; i < rest.length && !this.destroyed; i++) this.emit('data', rest[i]);
  };

  /** An orderly end: the client gets the last replies, and has a turn to act on them. */
  #hangUp(): void {
    this.#disconnect();
    const end = (): void => {
      if (this.destroyed) return;
      this.readable = this.writable = false;
      this.emit('end');
      this.#raise(() => this.destroy());
    };
    this.#raise(this.#flushed > 0 ? () => this.#raise(end) : end);
  }

  #disconnect(): void {
    const connection = this.#connection;
    this.#connection = undefined;
    connection?.close();
    this.#updateHold();
  }

  /** A client that waits for the server keeps a program running, as its socket would. */
  #updateHold(): void {
    const waiting = this.#connection ? this.#connection.waiting !== 'no' : this.#isDialling && !this.destroyed;
    const holding = waiting && this.#referenced && !leaveProcessToRunner();
    if (holding !== this.#holding) setHolding(this, (this.#holding = holding));
  }

  #restartIdleTimer(): void {
    if (this.#idleTimer) clearTimeout(this.#idleTimer);
    const watched = this.#idleMs > 0 && (!this.connecting || this.#isStalled) && this.listenerCount('timeout') > 0;
    this.#idleTimer = watched ? asNodeTimer(setTimeout(() => this.emit('timeout'), this.#idleMs)).unref() : undefined;
  }
}
