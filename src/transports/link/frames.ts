import type { Connection } from '../../kernel/connection';
import type { Address } from '../../network/address';
import { cut, fromText, toText } from '../../protocol/bytes';
import type { Bytes } from '../../protocol/reply';
import type { Packed } from './values';

/** Changes whenever the frames or the operations stop suiting an older release. */
export const LINK_VERSION = 1;

/** What a guest sends. An id stands for one question, or for one client's connection. */
export type GuestFrame =
  | { kind: 'ask'; id: number; name: string; args: Packed }
  | { kind: 'dial'; id: number; address: Address }
  | { kind: 'write' | 'close' | 'release'; id: number };

export type HostFrame =
  | { kind: 'answer' | 'error' | 'grown'; id: number; value: Packed }
  | { kind: 'opened' | 'stalled' | 'closed' | 'data'; id: number }
  /** `writes` counts those that the server has had. */
  | { kind: 'idle'; id: number; writes: number; waiting: Connection['waiting'] }
  | { kind: 'fatal'; id: number; message: string };

/** Carries bytes to the other side. */
export interface Wire {
  write(bytes: Bytes): void;
  end(): void;
}

/** Takes what comes from the other side. */
export interface WireEnd {
  receive(bytes: Bytes): void;
  ended(): void;
}

const PIECE_LENGTH = 1 << 20;

/** In pieces that are short enough for a frame's body. */
export function* piecesOf(chunk: Bytes | Buffer): Generator<Bytes> {
  for (let at = 0; at < chunk.length; at += PIECE_LENGTH) {
    yield typeof chunk === 'string'
      ? chunk.slice(at, at + PIECE_LENGTH)
      : chunk.toString('latin1', at, at + PIECE_LENGTH);
  }
}

const DIGITS = 8;
const PREFIX_LENGTH = 2 * DIGITS;
const spellLength = ({ length }: Bytes): Bytes => length.toString(16).padStart(DIGITS, '0');

/** A frame is two lengths in hexadecimal, a head in JSON, and a body of RESP. */
export function spellFrame(frame: GuestFrame | HostFrame, body: Bytes = ''): Bytes {
  const head = fromText(JSON.stringify(frame));
  return spellLength(head) + spellLength(body) + head + body;
}

export class FrameReader<Frame> {
  private input = '';
  /** How long the input must be before it is worth another look. */
  private needed = PREFIX_LENGTH;

  constructor(private readonly onFrame: (frame: Frame, body: Bytes) => void) {}

  /** Throws if the bytes are no frames. */
  feed(bytes: Bytes): void {
    this.input += bytes;
    while (this.input.length >= this.needed) {
      const { input } = this;
      const headEnd = PREFIX_LENGTH + Number(`0x${input.slice(0, DIGITS)}`);
      this.needed = headEnd + Number(`0x${input.slice(DIGITS, PREFIX_LENGTH)}`);
      if (Number.isNaN(this.needed))
        throw new Error('redis-double: the connection to another process received data that it cannot read');
      const end = this.needed;
      if (input.length < end) return;
      this.input = input.slice(end);
      this.needed = PREFIX_LENGTH;
      this.onFrame(JSON.parse(toText(input.slice(PREFIX_LENGTH, headEnd))) as Frame, cut(input, headEnd, end));
    }
  }
}
