import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import type { Bytes, Protocol } from '../../src/protocol/reply';
import { bare, isError, show, type Aggregate, type Value } from './value';

const CLOSED = bare('(connection closed)');
const LENGTH = /^(0|[1-9]\d*)$/;

/** A bare TCP connection. It accepts only canonical RESP, so two replies that show alike had the same bytes. */
export class WireConnection {
  private received = '';
  private at = 0;
  private isClosed = false;
  private readonly unfinished: { aggregate: Aggregate; length: number }[] = [];
  private readonly frames: Value[] = [];
  private readonly readers: ((frame: Value) => void)[] = [];

  private constructor(private readonly socket: Socket) {
    socket.setNoDelay().setEncoding('latin1');
    socket.on('data', (chunk: string) => this.receive(chunk));
    socket.on('error', () => {}); // 'close' follows, and readers learn of that
    socket.on('close', () => {
      this.isClosed = true;
      for (const reader of this.readers.splice(0)) reader(CLOSED);
    });
  }

  static async open(port: number, protocol: Protocol = 2): Promise<WireConnection> {
    const connection = new WireConnection(connect(port, '127.0.0.1'));
    await once(connection.socket, 'connect');
    if (protocol === 3) await connection.demand(['HELLO', '3']);
    return connection;
  }

  send(...commands: Bytes[][]): void {
    const encode = (args: Bytes[]) =>
      `*${args.length}\r\n${args.map((arg) => `$${arg.length}\r\n${arg}\r\n`).join('')}`;
    this.socket.write(commands.map(encode).join(''), 'latin1');
  }

  /** The next frame, whether a reply or a push. */
  async read(): Promise<Value> {
    return this.frames.shift() ?? (this.isClosed ? CLOSED : new Promise((resolve) => this.readers.push(resolve)));
  }

  call(args: Bytes[]): Promise<Value> {
    this.send(args);
    return this.read();
  }

  pipeline(commands: Bytes[][]): Promise<Value[]> {
    this.send(...commands);
    return Promise.all(commands.map(() => this.read()));
  }

  /** Runs a command that has to succeed, and shows its reply. */
  async demand(args: Bytes[]): Promise<string> {
    const reply = await this.call(args);
    if (isError(reply) || reply === CLOSED) throw new Error(`${args.join(' ')} answered ${show(reply)}`);
    return show(reply);
  }

  /** How many clients the server says are blocked. */
  async countBlocked(): Promise<number> {
    return Number(/blocked_clients:(\d+)/.exec(await this.demand(['INFO', 'clients']))![1]);
  }

  close(): void {
    this.socket.destroy();
  }

  private receive(chunk: string): void {
    this.received = this.received.slice(this.at) + chunk;
    this.at = 0;
    for (let end; (end = this.received.indexOf('\r\n', this.at)) >= 0;) {
      const type = this.received[this.at];
      const line = this.received.slice(this.at + 1, end);
      const length = LENGTH.test(line) ? Number(line) : undefined;
      if (length !== undefined && '$='.includes(type)) {
        const stop = end + 2 + length;
        if (this.received.length < stop + 2) return;
        const isWhole = this.received.startsWith('\r\n', stop);
        this.at = stop + 2;
        this.add(isWhole ? { type, text: this.received.slice(end + 2, stop) } : bare('(wrong bulk length)'));
        continue;
      }
      this.at = end + 2;
      if (length === undefined || !'*~>%|'.includes(type)) this.add(readLine(type, line));
      else if (length === 0) this.add({ type, items: [] });
      else this.unfinished.push({ aggregate: { type, items: [] }, length: '%|'.includes(type) ? 2 * length : length });
    }
  }

  private add(value: Value): void {
    const parent = this.unfinished.at(-1);
    if (parent) {
      if (parent.aggregate.items.push(value) < parent.length) return;
      this.unfinished.pop();
      return this.add(parent.aggregate);
    }
    const reader = this.readers.shift();
    if (reader) reader(value);
    else this.frames.push(value);
  }
}

function readLine(type: string, text: string): Value {
  if (type + text === '$-1') return bare('nil');
  if (type + text === '*-1') return bare('nil-array');
  if (type + text === '_') return bare('null');
  return '+-:,#('.includes(type) ? { type, text } : bare(`(malformed: ${type}${text})`);
}
