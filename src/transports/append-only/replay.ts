import { encodeContents, loadContents } from '../../features/persistence/contents';
import { Client } from '../../kernel/client';
import { RequestParser } from '../../kernel/request-parser';
import { Server } from '../../kernel/server';
import { MAX_BYTES_LENGTH } from '../../protocol/bytes';
import { quote } from '../../protocol/inline';
import { ReplyError, type Bytes } from '../../protocol/reply';
import { OPCODE } from '../../rdb/codes';
import { CHECKSUM_LENGTH, endsInChecksum } from '../../rdb/crc64';

const CHUNK_BYTES = 1 << 20;
const SHOWN_LENGTH = 60;

/** An old log may have commands after its RDB part, which has no length of its own. */
function rdbLengthOf(file: Buffer): number {
  if (!/^(REDIS|VALKEY)/.test(file.toString('latin1', 0, 6))) return 0;
  if (endsInChecksum(file)) return file.length;
  for (let at = file.indexOf(OPCODE.end); at >= 0; at = file.indexOf(OPCODE.end, at + 1)) {
    const end = at + 1 + CHECKSUM_LENGTH;
    if (!/^(\*\d+\r\n\$|#TS:)/.test(file.toString('latin1', end, end + 16))) continue;
    const isUnchecked = file.subarray(at + 1, end).every((byte) => byte === 0);
    if (isUnchecked || endsInChecksum(file.subarray(0, end))) return end;
  }
  return file.length;
}

/** Whether a command counts from the present, or notes it. Redis 7 logs every deadline as a Unix time. */
function needsPresent(name: string, args: Bytes[]): boolean {
  if (name === 'set') return args.slice(3).some((arg) => /^[ep]x$/i.test(arg));
  if (name === 'restore') return !args.slice(4).some((arg) => /^absttl$/i.test(arg));
  return /^(x|ts\.|p?expire$|p?setex$)/.test(name);
}

/** Runs an append-only log on a spare server. Nothing expires meanwhile, as a later command may lift a deadline. */
export class Replay {
  private readonly spare: Server;
  private readonly now: number;

  constructor(private readonly server: Server) {
    this.now = server.clock.now();
    this.spare = new Server(server.profile);
    this.spare.settings.adopt(server.settings);
    for (const name of ['maxmemory', 'min-replicas-to-write']) this.spare.settings.start(name, '0');
  }

  /** Returns whether the file was whole. As in Redis, a command or a transaction that is cut short is left out. */
  read(file: Buffer): boolean {
    const start = rdbLengthOf(file);
    if (start > 0) this.at(0, () => loadContents(this.spare, file.subarray(0, start)));
    const client = new Client(this.spare);
    const parser = new RequestParser({ maxBulkLength: MAX_BYTES_LENGTH, isAuthenticated: true });
    let transaction: Bytes[][] | undefined;
    for (let at = start; at < file.length; at += CHUNK_BYTES) {
      parser.feed(file.toString('latin1', at, at + CHUNK_BYTES));
      for (let args; (args = parser.next());) {
        if (args[0].startsWith('#')) continue;
        if (/^multi$/i.test(args[0])) transaction = [];
        else if (transaction && /^exec$/i.test(args[0])) {
          for (const queued of transaction) this.run(client, queued);
          transaction = undefined;
        } else if (transaction) transaction.push(args);
        else this.run(client, args);
      }
    }
    return parser.isIdle && !transaction;
  }

  /** Puts what was read in place of the server's data. */
  finish(): void {
    const { server, spare } = this;
    server.turn(() => loadContents(server, Buffer.concat(encodeContents([spare]))));
  }

  private run(client: Client, args: Bytes[]): void {
    const time = needsPresent(args[0].toLowerCase(), args) ? this.now : 0;
    const reply = this.at(time, () => this.spare.dispatch(client, args));
    if (reply instanceof ReplyError)
      throw new Error(`its command ${quote(args[0].slice(0, SHOWN_LENGTH))} fails: ${reply.message}`);
  }

  private at<T>(time: number, action: () => T): T {
    const { spare } = this;
    if (spare.clock.now() !== time) spare.clock.freeze(time);
    spare.expiry.next = Infinity;
    return spare.turn(action);
  }
}
