// The 64-bit XXH3 hash by Yann Collet, with no seed, written from its published specification.

const SECRET = Buffer.from(
  'b8fe6c3923a44bbe7c01812cf721ad1cded46de9839097db7240a4a4b7b3671fcb79e64eccc0e578825ad07dccff7221b8084674f743248e' +
    'e03590e6813a264c3c2852bb91c300cb88d0658b1b532ea371644897a20df94e3819ef46a9deacd8a8fa763fe39c343ff9dcbbc7c70b4f1d' +
    '8a51e04bcdb45931c89f7ec9d9787364eac5ac8334d3ebc3c581a0fffa1363eb170ddd51b7f0da49d316552629d4689e2b16be587d47a1fc' +
    '8ff8b8d17ad031ce45cb3a8f95160428afd7fbcabb4b407e',
  'hex',
);

const PRIMES_32 = [0x9e3779b1n, 0x85ebca77n, 0xc2b2ae3dn];
const PRIMES_64 = [
  0x9e3779b185ebca87n,
  0xc2b2ae3d27d4eb4fn,
  0x165667b19e3779f9n,
  0x85ebca77c2b2ae63n,
  0x27d4eb2f165667c5n,
];
const MIXERS = [0x165667919e3779f9n, 0x9fb21c651e98df25n];

const STRIPE = 64;
const STRIPES_IN_BLOCK = 16;

const wrap = (value: bigint): bigint => BigInt.asUintN(64, value);
const word = (bytes: Buffer, at: number): bigint => bytes.readBigUInt64LE(at);
const half = (bytes: Buffer, at: number): bigint => BigInt(bytes.readUInt32LE(at));
const fold = (value: bigint, shift: bigint): bigint => value ^ (value >> shift);
const rotate = (value: bigint, bits: bigint): bigint => wrap(value << bits) | (value >> (64n - bits));
const foldedProduct = (a: bigint, b: bigint): bigint => wrap(fold(a * b, 64n));
const avalanche = (value: bigint): bigint => fold(wrap(fold(wrap(value), 37n) * MIXERS[0]), 32n);
const secretPair = (at: number): bigint => word(SECRET, at) ^ word(SECRET, at + 8);

const olderAvalanche = (value: bigint): bigint =>
  fold(wrap(fold(wrap(fold(value, 33n) * PRIMES_64[1]), 29n) * PRIMES_64[2]), 32n);

function hashUpTo16(input: Buffer): bigint {
  const { length } = input;
  if (length === 0) return olderAvalanche(secretPair(56));
  if (length <= 3) {
    const combined = input[length - 1] | (length << 8) | (input[0] << 16) | (input[length >> 1] << 24);
    return olderAvalanche(BigInt(combined >>> 0) ^ half(SECRET, 0) ^ half(SECRET, 4));
  }
  if (length <= 8) {
    const keyed = (half(input, length - 4) | (half(input, 0) << 32n)) ^ secretPair(8);
    const mixed = wrap((keyed ^ rotate(keyed, 49n) ^ rotate(keyed, 24n)) * MIXERS[1]);
    return fold(wrap((mixed ^ ((mixed >> 35n) + BigInt(length))) * MIXERS[1]), 28n);
  }
  const low = word(input, 0) ^ secretPair(24);
  const high = word(input, length - 8) ^ secretPair(40);
  const swapped = input.readBigUInt64BE(0) ^ SECRET.readBigUInt64BE(24) ^ SECRET.readBigUInt64BE(32);
  return avalanche(BigInt(length) + swapped + high + foldedProduct(low, high));
}

const mix = (input: Buffer, at: number, secretAt: number): bigint =>
  foldedProduct(word(input, at) ^ word(SECRET, secretAt), word(input, at + 8) ^ word(SECRET, secretAt + 8));

function hashUpTo240(input: Buffer): bigint {
  const { length } = input;
  let sum = BigInt(length) * PRIMES_64[0];
  if (length <= 128) {
    for (let i = 0; 32 * i < length; i++)
      sum += mix(input, 16 * i, 32 * i) + mix(input, length - 16 * i - 16, 32 * i + 16);
    return avalanche(sum);
  }
  for (let i = 0; i < 8; i++) sum += mix(input, 16 * i, 16 * i);
  sum = avalanche(sum);
  for (let i = 8; i < length >> 4; i++) sum += mix(input, 16 * i, 16 * (i - 8) + 3);
  return avalanche(sum + mix(input, length - 16, 119));
}

/** Adds a stripe to each lane's sum. A sum is three numbers, worth 1, 2^16 and 2^32, as bigints would be slow here. */
function addStripe(sums: Float64Array, input: DataView, at: number, secret: DataView, secretAt: number): void {
  for (let lane = 0; lane < 8; lane++) {
    const low = input.getUint32(at + 8 * lane, true);
    const high = input.getUint32(at + 8 * lane + 4, true);
    const a = (low ^ secret.getUint32(secretAt + 8 * lane, true)) >>> 0;
    const b = high ^ secret.getUint32(secretAt + 8 * lane + 4, true);
    sums[3 * lane] += a * (b & 0xffff);
    sums[3 * lane + 1] += a * (b >>> 16);
    sums[3 * (lane ^ 1)] += low;
    sums[3 * (lane ^ 1) + 2] += high;
  }
}

const viewOf = (bytes: Buffer): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

function hashLong(input: Buffer): bigint {
  const { length } = input;
  const [data, secret] = [viewOf(input), viewOf(SECRET)];
  const lanes = [PRIMES_32[2], ...PRIMES_64.slice(0, 4), PRIMES_32[1], PRIMES_64[4], PRIMES_32[0]];
  const sums = new Float64Array(24);
  const total = (lane: number): bigint =>
    wrap(
      lanes[lane] + BigInt(sums[3 * lane]) + (BigInt(sums[3 * lane + 1]) << 16n) + (BigInt(sums[3 * lane + 2]) << 32n),
    );
  for (let stripe = 0; STRIPE * (stripe + 1) < length; stripe++) {
    addStripe(sums, data, STRIPE * stripe, secret, 8 * (stripe % STRIPES_IN_BLOCK));
    if ((stripe + 1) % STRIPES_IN_BLOCK !== 0) continue;
    for (let lane = 0; lane < 8; lane++) {
      lanes[lane] = wrap((fold(total(lane), 47n) ^ word(SECRET, SECRET.length - STRIPE + 8 * lane)) * PRIMES_32[0]);
    }
    sums.fill(0);
  }
  addStripe(sums, data, length - STRIPE, secret, SECRET.length - STRIPE - 7);
  const keyed = (lane: number): bigint => total(lane) ^ word(SECRET, 11 + 8 * lane);
  let sum = BigInt(length) * PRIMES_64[0];
  for (let lane = 0; lane < 8; lane += 2) sum += foldedProduct(keyed(lane), keyed(lane + 1));
  return avalanche(sum);
}

/** As 16 hexadecimal digits. */
export function xxh3(input: Buffer): string {
  const hash = input.length <= 16 ? hashUpTo16(input) : input.length <= 240 ? hashUpTo240(input) : hashLong(input);
  return hash.toString(16).padStart(16, '0');
}
