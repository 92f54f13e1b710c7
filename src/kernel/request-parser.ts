import { Deque } from '../data/deque';
import { cut, detached, MAX_BYTES_LENGTH } from '../protocol/bytes';
import { splitWords } from '../protocol/inline';
import { ReplyError, type Bytes } from '../protocol/reply';

const MAX_LINE_LENGTH = 64 * 1024;
const MAX_ARGUMENTS = 2 ** 31 - 1;
const UNAUTHENTICATED_ARGUMENTS = 10;
const UNAUTHENTICATED_BULK_LENGTH = 16 * 1024;

/** For one command, whose arguments each cost extra. */
const MAX_COMMAND_BYTES = 2 ** 30;
const ARGUMENT_OVERHEAD = 32;

const STAR = 42;
const DOLLAR = 36;
const MINUS = 45;
const ZERO = 48;
const CR = 13;

export interface RequestLimits {
  readonly maxBulkLength: number;
  readonly isAuthenticated: boolean;
}

const protocolError = (detail: string): ReplyError => new ReplyError(`ERR Protocol error: ${detail}`);

/** Turns a stream of bytes, split anywhere, into commands. It never allocates what a length merely declares. */
export class RequestParser {
  private text: Bytes = '';
  private at = 0;
  private readonly queued = new Deque<Bytes>();
  private queuedLength = 0;
  private args: Bytes[] = [];
  private missingArgs = 0;
  private bulkLength = -1;
  private commandBytes = 0;

  constructor(private readonly limits: RequestLimits) {}

  /** The number of bytes received and not yet parsed. */
  get size(): number {
    return this.text.length - this.at + this.queuedLength;
  }

  /** Whether it holds no part of any command. */
  get isIdle(): boolean {
    return this.missingArgs === 0 && this.size === 0;
  }

  feed(chunk: Bytes): void {
    if (this.size === 0) {
      this.text = chunk;
      this.at = 0;
    } else {
      this.queued.push(chunk);
      this.queuedLength += chunk.length;
    }
  }

  /** The next whole command, if there is one. Throws a ReplyError on a malformed frame. */
  next(): Bytes[] | undefined {
    while (this.missingArgs === 0) {
      if (this.at >= this.text.length && !this.pull()) return undefined;
      if (this.text.charCodeAt(this.at) === STAR) {
        if (!this.readCount()) return undefined;
      } else {
        const words = this.readInline();
        if (words?.length !== 0) return words;
      }
    }
    for (; this.missingArgs > 0; this.missingArgs--) {
      if (this.bulkLength < 0 && !this.readBulkLength()) return undefined;
      if (this.size < this.bulkLength + 2) return undefined;
      this.args.push(this.readBulk());
      this.bulkLength = -1;
    }
    const { args } = this;
    this.args = [];
    return args;
  }

  private readCount(): boolean {
    const end = this.findLineEnd('too big mbulk count string');
    if (end < 0) return false;
    const count = this.readNumber(end);
    if (!(count <= MAX_ARGUMENTS)) throw protocolError('invalid multibulk length');
    if (count > UNAUTHENTICATED_ARGUMENTS && !this.limits.isAuthenticated) {
      throw protocolError('unauthenticated multibulk length');
    }
    if (count > 0) this.missingArgs = count;
    this.commandBytes = 0;
    return true;
  }

  private readBulkLength(): boolean {
    const end = this.findLineEnd('too big bulk count string');
    if (end < 0) return false;
    if (this.text.charCodeAt(this.at) !== DOLLAR) throw protocolError(`expected '$', got '${this.text[this.at]}'`);
    const length = this.readNumber(end);
    if (!(length >= 0 && length <= this.limits.maxBulkLength && length <= MAX_BYTES_LENGTH)) {
      throw protocolError('invalid bulk length');
    }
    if (length > UNAUTHENTICATED_BULK_LENGTH && !this.limits.isAuthenticated) {
      throw protocolError('unauthenticated bulk length');
    }
    this.commandBytes += length + ARGUMENT_OVERHEAD;
    if (this.commandBytes > MAX_COMMAND_BYTES) throw protocolError('redis-double takes at most 1 GB in one command');
    this.bulkLength = length;
    return true;
  }

  private readBulk(): Bytes {
    const { text, at, bulkLength } = this;
    if (at + bulkLength + 2 > text.length) {
      const bulk = this.readAcrossChunks(bulkLength);
      this.readAcrossChunks(2);
      return detached(bulk);
    }
    this.at = at + bulkLength + 2;
    return cut(text, at, at + bulkLength);
  }

  private readAcrossChunks(length: number): Bytes {
    const parts: Bytes[] = [];
    for (let missing = length; missing > 0;) {
      if (this.at >= this.text.length) this.pull();
      const part = this.text.slice(this.at, this.at + missing);
      parts.push(part);
      this.at += part.length;
      missing -= part.length;
    }
    return parts.join('');
  }

  private readInline(): Bytes[] | undefined {
    let end: number;
    while ((end = this.text.indexOf('\n', this.at)) < 0) {
      if (this.text.length - this.at > MAX_LINE_LENGTH) throw protocolError('too big inline request');
      if (!this.pull()) return undefined;
    }
    if (end - this.at > 2 * MAX_LINE_LENGTH) throw protocolError('too big inline request');
    const words = splitWords(this.text.slice(this.at, end));
    if (!words) throw protocolError('unbalanced quotes in request');
    this.at = end + 1;
    return words.map(detached);
  }

  /** Where the current line's CR is, once its LF has come too; else -1. */
  private findLineEnd(tooLong: string): number {
    for (;;) {
      const { text } = this;
      let end = this.at;
      const nearby = end + 8 < text.length ? end + 8 : text.length;
      while (end < nearby && text.charCodeAt(end) !== CR) end++;
      if (end === nearby) end = text.indexOf('\r', end);
      if (end >= 0 && end + 1 < text.length) return end;
      if (text.length - this.at > MAX_LINE_LENGTH) throw protocolError(tooLong);
      if (!this.pull()) return -1;
    }
  }

  /** Consumes a `*` or `$` line and gives its number, or NaN. */
  private readNumber(end: number): number {
    const { text } = this;
    const isNegative = text.charCodeAt(this.at + 1) === MINUS;
    const start = this.at + (isNegative ? 2 : 1);
    this.at = end + 2;
    if (start >= end || (text.charCodeAt(start) === ZERO && (isNegative || start + 1 < end))) return NaN;
    let value = 0;
    for (let i = start; i < end; i++) {
      const digit = text.charCodeAt(i) - ZERO;
      if (digit < 0 || digit > 9) return NaN;
      value = value * 10 + digit;
    }
    return value > 2 ** 63 ? NaN : isNegative ? -value : value;
  }

  private pull(): boolean {
    const chunk = this.queued.shift();
    if (chunk === undefined) return false;
    this.queuedLength -= chunk.length;
    this.text = this.text.slice(this.at) + chunk;
    this.at = 0;
    return this.text !== '' || this.pull();
  }
}
