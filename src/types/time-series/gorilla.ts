import { damaged } from '../../rdb/codes';
import { asSigned, minus, narrowed, type Sample, type Time } from './time';

// The compression of "Gorilla: A Fast, Scalable, In-Memory Time Series Database" (Pelkonen and others, 2015), with the
// widths that RedisTimeSeries uses. Bits are stored lowest first. The first sample is kept apart. Each other one is:
// - the change in the step between timestamps: n one-bits and a zero (none after six), then WIDTHS[n] bits;
// - 0 if the value repeats; else 1 and its XOR with the last, either as 0 and the bits in the last window, or as 1,
//   the number of leading zeros (5 bits), the length less one (6 bits), and that many bits.
const WIDTHS = [0, 5, 8, 11, 15, 32, 64];
const LIMITS = WIDTHS.map((width) => 2 ** (width - 1));
const WIDEST = WIDTHS.length - 1;
const [LEADING_BITS, LENGTH_BITS] = [5, 6];
const WINDOW_BITS = LEADING_BITS + LENGTH_BITS;

const { clz32, min } = Math;

const asDouble = new Float64Array(1);
const asHalves = new Int32Array(asDouble.buffer);
const asWord = new BigUint64Array(asDouble.buffer);

const trailingZeros = (half: number): number => 31 - clz32(half & -half);

export function bitsOf(value: number): bigint {
  asDouble[0] = value;
  return asWord[0];
}

export function valueOf(bits: bigint): number {
  asWord[0] = bits;
  return asDouble[0];
}

/** Without `data` it only counts the bits, which is all that is needed to know when a chunk is full. */
export class Encoder {
  bitCount = 0;
  step: Time = 0;
  leading = 32;
  trailing = 32;
  private time?: Time = undefined;
  private low = 0;
  private high = 0;

  constructor(private readonly data?: Uint8Array) {}

  /** Takes a sample unless that would need more than `room` bits in all. */
  append(time: Time, value: number, room = Infinity): boolean {
    asDouble[0] = value;
    const low = asHalves[0];
    const high = asHalves[1];
    if (this.time !== undefined && !this.encode(minus(time, this.time), low ^ this.low, high ^ this.high, room))
      return false;
    this.time = time;
    this.low = low;
    this.high = high;
    return true;
  }

  copy(): Encoder {
    return Object.assign(new Encoder(), this);
  }

  private encode(step: Time, low: number, high: number, room: number): boolean {
    const change = asSigned(minus(step, this.step));
    let rank = 0;
    while (rank < WIDEST && !(change >= -LIMITS[rank] && change < LIMITS[rank])) rank++;
    const repeats = (low | high) === 0;
    const leading = min(clz32(high), 31);
    const trailing = low === 0 ? 32 + trailingZeros(high) : trailingZeros(low);
    const length = 64 - leading - trailing;
    const lastLength = 64 - this.leading - this.trailing;
    const reuses = leading >= this.leading && trailing >= this.trailing && lastLength < WINDOW_BITS + length;
    const valueBits = repeats ? 1 : 2 + (reuses ? lastLength : WINDOW_BITS + length);
    const end = this.bitCount + min(rank + 1, WIDEST) + WIDTHS[rank] + valueBits;
    if (end > room) return false;
    if (!repeats && !reuses) {
      this.leading = leading;
      this.trailing = trailing;
    }
    if (this.data) this.write(this.data, rank, change, (BigInt(high >>> 0) << 32n) | BigInt(low >>> 0), reuses);
    this.step = step;
    this.bitCount = end;
    return true;
  }

  private write(data: Uint8Array, rank: number, change: Time, xor: bigint, reuses: boolean): void {
    let at = this.bitCount;
    const put = (bits: number | bigint, width: number): void => {
      let rest = BigInt.asUintN(width, BigInt(bits)) << BigInt(at & 7);
      for (let byte = at >> 3; rest > 0n; rest >>= 8n) data[byte++] |= Number(rest & 255n);
      at += width;
    };
    const length = 64 - this.leading - this.trailing;
    put(2 ** rank - 1, min(rank + 1, WIDEST));
    put(change, WIDTHS[rank]);
    if (xor === 0n) return;
    put(reuses ? 1 : 3, 2);
    if (!reuses) put(this.leading | ((length - 1) << LEADING_BITS), WINDOW_BITS);
    put(xor >> BigInt(this.trailing), length);
  }
}

/** Gives `count` samples, starting with the one that was kept apart. */
export function* decode(data: Uint8Array, first: Sample, count: number): Generator<Sample> {
  let at = 0;
  const take = (width: number): bigint => {
    if (at + width > 8 * data.length) throw damaged('a chunk of a time series is cut short');
    let bits = 0n;
    for (let byte = (at + width - 1) >> 3; byte >= at >> 3; byte--) bits = (bits << 8n) | BigInt(data[byte]);
    const shifted = bits >> BigInt(at & 7);
    at += width;
    return BigInt.asUintN(width, shifted);
  };
  let [time, step, bits] = [BigInt(first[0]), 0n, bitsOf(first[1])];
  let [length, trailing] = [0, 32];
  for (let left = count; left > 0; left--) {
    yield [narrowed(time), valueOf(bits)];
    if (left === 1) return;
    let rank = 0;
    while (rank < WIDEST && take(1)) rank++;
    step += BigInt.asIntN(WIDTHS[rank], take(WIDTHS[rank]));
    time = BigInt.asUintN(64, time + step);
    if (!take(1)) continue;
    if (take(1)) {
      const leading = Number(take(LEADING_BITS));
      length = Number(take(LENGTH_BITS)) + 1;
      trailing = 64 - leading - length;
    }
    bits ^= take(length) << BigInt(trailing);
  }
}
