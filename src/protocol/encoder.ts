import { oneLine } from './bytes';
import { formatDouble } from './double';
import type { Bytes, Protocol, Reply, TaggedReply } from './reply';

const NodeBuffer = Buffer;
const { isArray } = Array;

/** Text is turned into a buffer at this length, so that no reply can outgrow a JavaScript string. */
const CHUNK_LENGTH = 1 << 16;

/** Spells replies in RESP2 or RESP3, gathering them until they are taken. */
export class ReplyEncoder {
  private text = '';
  private chunks: Buffer[] = [];
  private chunkBytes = 0;

  /** The number of bytes waiting. */
  get size(): number {
    return this.chunkBytes + this.text.length;
  }

  take(): Buffer[] {
    this.seal();
    const { chunks } = this;
    this.chunks = [];
    this.chunkBytes = 0;
    return chunks;
  }

  add(reply: Reply, protocol: Protocol): void {
    if (typeof reply === 'string') this.addBulk(reply);
    else if (typeof reply === 'number' || typeof reply === 'bigint') this.text += `:${reply}\r\n`;
    else if (reply === null) this.text += protocol === 3 ? '_\r\n' : '$-1\r\n';
    else if (typeof reply === 'boolean') this.text += protocol === 3 ? `#${reply ? 't' : 'f'}\r\n` : `:${+reply}\r\n`;
    else if (isArray(reply)) this.addItems(`*${reply.length}\r\n`, reply, protocol);
    else if ('kind' in reply) this.addTagged(reply, protocol);
    else this.addBuffer(NodeBuffer.from(reply.buffer, reply.byteOffset, reply.length));
    if (this.text.length >= CHUNK_LENGTH) this.seal();
  }

  private addTagged(reply: TaggedReply, protocol: Protocol): void {
    const resp3 = protocol === 3;
    switch (reply.kind) {
      case 'status':
        return this.addLine(reply.text === 'OK' ? '+OK' : `+${oneLine(reply.text)}`);
      case 'error':
        return this.addLine(`-${oneLine(reply.message)}`);
      case 'null-array':
        return this.addLine(resp3 ? '_' : '*-1');
      case 'double': {
        const text = reply.text ?? formatDouble(reply.value);
        return resp3 ? this.addLine(`,${text}`) : this.addBulk(text);
      }
      case 'bignum':
        return resp3 ? this.addLine(`(${oneLine(reply.text)}`) : this.addBulk(reply.text);
      case 'verbatim':
        if (!resp3) return this.addBulk(reply.text);
        return this.addLine(`=${reply.text.length + 4}\r\n${reply.format.padEnd(3).slice(0, 3)}:${reply.text}`);
    }
    const { kind, items } = reply;
    const count = items.length;
    switch (kind) {
      case 'set':
        return this.addItems(`${resp3 ? '~' : '*'}${count}\r\n`, items, protocol);
      case 'push':
        return this.addItems(`${resp3 ? '>' : '*'}${count}\r\n`, items, protocol);
      case 'map':
        return this.addItems(resp3 ? `%${count / 2}\r\n` : `*${count}\r\n`, items, protocol);
      case 'pairs':
        return resp3 ? this.addPairs(items, protocol) : this.addItems(`*${count}\r\n`, items, protocol);
      case 'keyed':
        return resp3 ? this.addItems(`%${count / 2}\r\n`, items, protocol) : this.addPairs(items, protocol);
      case 'attribute':
        return resp3 ? this.addItems(`|${count / 2}\r\n`, items, protocol) : undefined;
      case 'sequence':
        return this.addItems('', items, protocol);
    }
  }

  private addLine(line: Bytes): void {
    this.text += `${line}\r\n`;
  }

  private addItems(header: string, items: Reply[], protocol: Protocol): void {
    this.text += header;
    for (let i = 0; i < items.length; i++) this.add(items[i], protocol);
  }

  private addPairs(items: Reply[], protocol: Protocol): void {
    this.text += `*${items.length / 2}\r\n`;
    for (let i = 0; i < items.length; i += 2) {
      this.text += '*2\r\n';
      this.add(items[i], protocol);
      this.add(items[i + 1], protocol);
    }
  }

  private addBulk(bytes: Bytes): void {
    if (bytes.length < CHUNK_LENGTH) this.text += `$${bytes.length}\r\n${bytes}\r\n`;
    else this.addBuffer(NodeBuffer.from(bytes, 'latin1'));
  }

  private addBuffer(buffer: Buffer): void {
    this.text += `$${buffer.length}\r\n`;
    this.seal();
    this.addChunk(buffer);
    this.text = '\r\n';
  }

  private seal(): void {
    if (this.text === '') return;
    this.addChunk(NodeBuffer.from(this.text, 'latin1'));
    this.text = '';
  }

  private addChunk(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.chunkBytes += chunk.length;
  }
}
