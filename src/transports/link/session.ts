import { isOperation, performerFor } from '../../controls/operations';
import { localHolder, type Holder } from '../../controls/scope';
import { misuse } from '../../data/usage';
import type { Connection, Peer } from '../../kernel/connection';
import type { Address } from '../../network/address';
import type { Endpoint } from '../../network/endpoint';
import { ReplyEncoder } from '../../protocol/encoder';
import type { Bytes, Protocol, Reply } from '../../protocol/reply';
import { FrameReader, piecesOf, spellFrame, type GuestFrame, type HostFrame, type Wire, type WireEnd } from './frames';
import { pack, unpack, type Tickets } from './values';

const SMALL_BODY = 1 << 14;

/** An answer that is not ready yet. It is called at once, with the function that sends the answer. */
export type Later = (give: (value: unknown) => void) => void;

/** What one guest may do. */
export interface Service {
  dial(address: Address, peer: Peer): Connection | undefined;
  /** Returns whether the server hangs. If so, `redial` is called when that is over. */
  stall?(address: Address, redial: () => void): boolean;
  /** It may give a promise or a `Later`. */
  answer(name: string, args: unknown[], session: Session): unknown;
  /** The guest has gone. */
  end?(): void;
}

/** One of a guest's clients. */
class LinkedPeer implements Peer {
  connection?: Connection = undefined;
  private readonly encoder = new ReplyEncoder();
  private writes = 0;

  constructor(
    private readonly session: Session,
    private readonly id: number,
  ) {}

  write(chunks: Bytes[]): void {
    this.writes += chunks.length;
    this.connection?.receive(chunks.join(''));
  }

  send(reply: Reply, protocol: Protocol): void {
    this.encoder.add(reply, protocol);
  }

  flush(): void {
    this.session.together(() => {
      for (const chunk of this.encoder.take())
        for (const piece of piecesOf(chunk)) this.session.send({ kind: 'data', id: this.id }, piece);
      this.idle();
    });
  }

  /** The guest may end once it hears this, so replies go first. */
  idle(): void {
    const { connection, id, writes } = this;
    if (connection && this.encoder.size === 0)
      this.session.send({ kind: 'idle', id, writes, waiting: connection.waiting });
  }

  close(): void {
    this.session.peers.delete(this.id);
    this.session.send({ kind: 'closed', id: this.id });
  }
}

/** A list that an operation goes on adding to, as `record` does. */
interface LiveList {
  readonly list: unknown[];
  sent: number;
  unhook(): void;
}

/** The host's end of a link. */
export class Session implements WireEnd, Tickets {
  readonly peers = new Map<number, LinkedPeer>();
  /** The questions whose answers wait for the event loop. */
  readonly promised = new Set<number>();
  private readonly reader = new FrameReader<GuestFrame>((frame, body) => this.handle(frame, body));
  private readonly tickets = new Map<number, object>();
  private readonly numbers = new WeakMap<object, number>();
  private readonly liveLists = new Map<number, LiveList>();
  private ticketCount = 0;
  /** Set while frames are being gathered. */
  private output?: Bytes[] = undefined;
  private isGrowthDue = false;
  private isOver = false;
  /** One client's writes that came together, which the server takes as one, as it would from a socket. */
  private input: { id: number; chunks: Bytes[] } = { id: 0, chunks: [] };

  constructor(
    private readonly wire: Wire,
    private readonly service: Service,
  ) {}

  receive(bytes: Bytes): void {
    try {
      this.together(() => {
        this.reader.feed(bytes);
        this.passInput();
      });
    } catch {
      // Whatever a guest sends must not end the host.
      this.wire.end();
    }
  }

  ended(): void {
    this.isOver = true;
    for (const { connection } of this.peers.values()) connection?.close();
    for (const number of this.tickets.keys()) this.release(number);
    this.service.end?.();
  }

  send(frame: HostFrame, body: Bytes = ''): void {
    if (this.output && body.length < SMALL_BODY) this.output.push(spellFrame(frame, body));
    else this.wire.write((this.output?.splice(0).join('') ?? '') + spellFrame(frame, body));
  }

  /** Sends an action's frames in one write, as far as they are small. */
  together(action: () => void): void {
    if (this.output) return action();
    const output: Bytes[] = (this.output = []);
    try {
      action();
    } finally {
      this.output = undefined;
      if (output.length > 0) this.wire.write(output.join(''));
    }
  }

  /** Performs an operation for the guest. */
  perform(endpoint: Endpoint, url: string, name: string, args: unknown[]): unknown {
    if (!isOperation(name))
      throw misuse(`the server has no control ${JSON.stringify(name)}; it may be an older version`);
    const holder: Holder = { hold: (ticket, thing) => this.hold(endpoint, ticket, thing), redeem: localHolder.redeem };
    return Reflect.apply(performerFor(endpoint, url, holder), undefined, [name, ...args]);
  }

  /** Sends what the live lists have gained. */
  sendGrowth(): void {
    this.isGrowthDue = false;
    for (const [id, live] of this.liveLists) {
      if (live.sent === live.list.length) continue;
      this.send({ kind: 'grown', id, value: pack(live.list.slice(live.sent), this) });
      live.sent = live.list.length;
    }
  }

  numberOf(value: object): number | undefined {
    return this.numbers.get(value);
  }

  take(number: number, copy: object): object {
    return this.tickets.get(number) ?? copy;
  }

  private hold<Ticket extends object>({ deployment }: Endpoint, ticket: Ticket, thing: object): Ticket {
    const number = ++this.ticketCount;
    this.tickets.set(number, ticket);
    this.numbers.set(ticket, number);
    if (Array.isArray(thing)) {
      const unhook = deployment.around('observe', (call) => {
        if (!this.isGrowthDue) void Promise.resolve().then(() => this.sendGrowth());
        this.isGrowthDue = true;
        return call.proceed();
      });
      this.liveLists.set(number, { list: thing, sent: thing.length, unhook });
    }
    return localHolder.hold(ticket, thing);
  }

  private release(number: number): void {
    this.tickets.delete(number);
    this.liveLists.get(number)?.unhook();
    this.liveLists.delete(number);
  }

  private passInput(nextId = 0): void {
    const { id, chunks } = this.input;
    this.input = { id: nextId, chunks: [] };
    if (chunks.length > 0) this.peers.get(id)?.write(chunks);
  }

  private handle(frame: GuestFrame, body: Bytes): void {
    const { id } = frame;
    if (frame.kind !== 'write' || id !== this.input.id) this.passInput(id);
    if (frame.kind === 'write') this.input.chunks.push(body);
    else if (frame.kind === 'close') this.peers.get(id)?.connection?.close();
    else if (frame.kind === 'release') this.release(id);
    else if (frame.kind === 'dial') this.dial(id, frame.address);
    else if (frame.kind === 'ask')
      this.answer(id, () => this.service.answer(frame.name, unpack(frame.args, this) as unknown[], this));
  }

  private dial(id: number, address: Address): void {
    if (this.service.stall?.(address, () => this.isOver || this.dial(id, address)))
      return this.send({ kind: 'stalled', id });
    const peer = new LinkedPeer(this, id);
    try {
      peer.connection = this.service.dial(address, peer);
    } catch (error) {
      this.send({ kind: 'fatal', id, message: (error as Error).message });
    }
    if (peer.connection) this.peers.set(id, peer);
    this.send({ kind: peer.connection ? 'opened' : 'closed', id });
  }

  private answer(id: number, work: () => unknown): void {
    const fail = (error: unknown): void => this.send({ kind: 'error', id, value: pack(error, this) });
    try {
      const result = work();
      const give = (value: unknown): void => this.answer(id, () => value);
      if (typeof result === 'function') return (result as Later)(give);
      if (result instanceof Promise) {
        this.promised.add(id);
        return void result.then(give, fail).then(() => this.promised.delete(id));
      }
      this.sendGrowth();
      this.send({ kind: 'answer', id, value: pack(result, this) });
    } catch (error) {
      fail(error);
    }
  }
}
