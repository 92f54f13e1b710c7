import { spellCommand, type Connection } from '../../kernel/connection';
import type { Address } from '../../network/address';
import { toBuffer } from '../../protocol/bytes';
import type { Bytes } from '../../protocol/reply';
import type { ClientConnection, DistantPeer } from '../home';
import { FrameReader, piecesOf, spellFrame, type GuestFrame, type HostFrame, type Wire, type WireEnd } from './frames';
import { pack, unpack, type Tickets } from './values';

const BATCH_LENGTH = 1 << 16;

/** For what a client would take for an outage, and retry for ever. */
export const throwAtTopLevel = (error: Error): void =>
  process.nextTick(() => {
    throw error;
  });

class LinkedConnection implements ClientConnection {
  isOpen = false;
  private writes = 0;
  private state: { writes: number; waiting: Connection['waiting'] } = { writes: 0, waiting: 'no' };

  constructor(
    private readonly link: Link,
    private readonly id: number,
    readonly peer: DistantPeer,
  ) {}

  get waiting(): Connection['waiting'] {
    return this.state.writes < this.writes ? 'timed' : this.state.waiting;
  }

  submit(commands: Bytes[][]): void {
    let text = '';
    for (const args of commands) {
      text += spellCommand(args);
      if (text.length < BATCH_LENGTH) continue;
      this.receive(text);
      text = '';
    }
    this.receive(text);
  }

  receive(chunk: Bytes | Buffer): void {
    for (const piece of piecesOf(chunk)) {
      this.writes++;
      this.link.send({ kind: 'write', id: this.id }, piece);
    }
    this.peer.idle?.();
  }

  /** What the server sends until it hears of this still arrives. */
  close(): void {
    this.link.send({ kind: 'close', id: this.id });
  }

  update(state: LinkedConnection['state']): void {
    this.state = state;
    this.peer.idle?.();
  }

  end(): void {
    if (this.isOpen) this.peer.close();
    else this.peer.connected(undefined);
  }
}

type Settle = (isAnswer: boolean, value: unknown) => void;

/** The guest's end of a link. */
export class Link implements WireEnd, Tickets {
  /** Why nothing more can be asked. */
  failure?: string = undefined;
  private readonly reader = new FrameReader<HostFrame>((frame, body) => this.handle(frame, body));
  private readonly connections = new Map<number, LinkedConnection>();
  private readonly questions = new Map<number, Settle>();
  private readonly numbers = new WeakMap<object, number>();
  private readonly liveLists = new Map<number, WeakRef<unknown[]>>();
  private readonly forgotten = new FinalizationRegistry<number>((id) => {
    this.liveLists.delete(id);
    this.send({ kind: 'release', id });
  });
  private count = 0;
  private holds = 0;

  constructor(
    private readonly wire: Wire & { keepAlive?(isKept: boolean): void },
    /** Called when the other side has gone. Gives what to tell those who ask after that. */
    private readonly onEnd: () => string,
  ) {}

  receive(bytes: Bytes): void {
    this.reader.feed(bytes);
  }

  ended(): void {
    if (this.failure !== undefined) return;
    this.failure = this.onEnd();
    for (const id of this.questions.keys()) this.settle(id, false, new Error(this.failure));
    for (const connection of this.connections.values()) connection.end();
    this.connections.clear();
  }

  send(frame: GuestFrame, body?: Bytes): void {
    if (this.failure === undefined) this.wire.write(spellFrame(frame, body));
  }

  /** Keeps the process alive until the returned function is called, once. */
  hold(): () => void {
    if (this.holds++ === 0) this.wire.keepAlive?.(true);
    return () => void (--this.holds === 0 && this.wire.keepAlive?.(false));
  }

  dial(address: Address, peer: DistantPeer): void {
    const id = ++this.count;
    this.connections.set(id, new LinkedConnection(this, id, peer));
    this.send({ kind: 'dial', id, address });
  }

  ask(name: string, args: unknown[], settle: Settle): void {
    if (this.failure !== undefined) throw new Error(this.failure);
    const id = ++this.count;
    this.send({ kind: 'ask', id, name, args: pack(args, this) });
    this.questions.set(id, settle);
  }

  async answerTo(name: string, args: unknown[]): Promise<unknown> {
    const release = this.hold();
    try {
      return await new Promise((resolve, reject) =>
        this.ask(name, args, (isAnswer, value) => (isAnswer ? resolve : reject)(value)),
      );
    } finally {
      release();
    }
  }

  numberOf(value: object): number | undefined {
    return this.numbers.get(value);
  }

  /** A ticket with a list stands for that list, which the host goes on adding to. */
  take(number: number, ticket: object): object {
    const list = Object.values(ticket).find(Array.isArray);
    if (list) this.liveLists.set(number, new WeakRef(list));
    this.numbers.set(ticket, number);
    this.forgotten.register(list ?? ticket, number);
    return ticket;
  }

  private settle(id: number, isAnswer: boolean, value: unknown): void {
    const settle = this.questions.get(id);
    this.questions.delete(id);
    settle?.(isAnswer, value);
  }

  private handle(frame: HostFrame, body: Bytes): void {
    const { id } = frame;
    const connection = this.connections.get(id);
    switch (frame.kind) {
      case 'data':
        return connection?.peer.receive(toBuffer(body));
      case 'idle':
        return connection?.update(frame);
      case 'opened':
        if (connection) connection.isOpen = true;
        return connection?.peer.connected(connection);
      case 'stalled':
        return connection?.peer.stalled();
      case 'closed':
        this.connections.delete(id);
        return connection?.end();
      case 'fatal':
        return throwAtTopLevel(new Error(frame.message));
      case 'grown':
        for (const item of unpack(frame.value, this) as unknown[]) this.liveLists.get(id)?.deref()?.push(item);
        return;
      default:
        return this.settle(id, frame.kind === 'answer', unpack(frame.value, this));
    }
  }
}
