import { fromBuffer, toBuffer } from '../../../protocol/bytes';
import type { Bytes } from '../../../protocol/reply';
import { hashOf } from './hashing';
import type { Value } from './values';

const { clz32, floor, log, log2, max, min } = Math;

const SEED = { high: 0, low: 0x5f61767a };
const CODES = 2 ** 32;
/** Four bytes that mean nothing, and one for the logarithm of the number of registers. */
const HEADER_SIZE = 5;
const SMALL_BIASES: Partial<Record<number, number>> = { 16: 0.673, 32: 0.697, 64: 0.709 };

/** A HyperLogLog, by Flajolet, Fusy, Gandouet and Meunier. */
export class Sketch {
  constructor(private readonly ranks: Uint8Array = new Uint8Array(256)) {}

  /** Reads what the reducer HLL gives. Undefined for any other text. */
  static parse(bytes: Bytes): Sketch | undefined {
    const size = bytes.length - HEADER_SIZE;
    const isSound = size >= 16 && size === 2 ** bytes.charCodeAt(HEADER_SIZE - 1);
    return isSound ? new Sketch(toBuffer(bytes.slice(HEADER_SIZE))) : undefined;
  }

  get bytes(): Bytes {
    return String.fromCharCode(0, 0, 0, 0, log2(this.ranks.length)) + fromBuffer(this.ranks);
  }

  get estimate(): number {
    const { ranks } = this;
    const size = ranks.length;
    const bias = SMALL_BIASES[size] ?? 0.7213 / (1 + 1.079 / size);
    const raw = (bias * size ** 2) / ranks.reduce((sum, rank) => sum + 2 ** -rank, 0);
    const empty = ranks.filter((rank) => rank === 0).length;
    if (raw <= 2.5 * size && empty > 0) return floor(size * log(size / empty));
    return floor(raw > CODES / 30 ? -CODES * log(1 - raw / CODES) : raw);
  }

  add(value: Value): void {
    const { ranks } = this;
    const { high, low } = hashOf(value, SEED);
    const code = high ^ low;
    ranks[code >>> 24] = max(ranks[code >>> 24], 1 + (code === 0 ? 24 : min(24, 31 - clz32(code & -code))));
  }

  /** Returns whether that changed it. One of another size is passed over. */
  merge({ ranks }: Sketch): boolean {
    if (ranks.length !== this.ranks.length || ranks.every((rank, i) => rank <= this.ranks[i])) return false;
    ranks.forEach((rank, i) => (this.ranks[i] = max(this.ranks[i], rank)));
    return true;
  }
}
