// CRC-64 with the Jones polynomial, reflected (see NOTICE). Each 64-bit word is kept as two 32-bit halves.
const POLYNOMIAL_HIGH = 0x95ac9329;
const POLYNOMIAL_LOW = 0xac4bc9b5;

export const CHECKSUM_LENGTH = 8;

// Four tables of 256 entries, so that four bytes are taken in one step. They are filled on first use.
const HIGH = new Int32Array(1024);
const LOW = new Int32Array(1024);

function fillTables(): void {
  for (let index = 0; index < 1024; index++) {
    let high = index < 256 ? 0 : HIGH[index - 256];
    let low = index < 256 ? index : LOW[index - 256];
    for (let bit = 0; bit < 8; bit++) {
      const mask = -(low & 1);
      low = ((low >>> 1) | (high << 31)) ^ (POLYNOMIAL_LOW & mask);
      high = (high >>> 1) ^ (POLYNOMIAL_HIGH & mask);
    }
    HIGH[index] = high;
    LOW[index] = low;
  }
}

/** The checksum of some chunks taken as one, as it is stored. */
export function crc64(chunks: readonly Uint8Array[]): Buffer {
  if (LOW[1] === 0) fillTables();
  let high = 0;
  let low = 0;
  for (const bytes of chunks) {
    let at = 0;
    for (const end = bytes.length - 3; at < end; at += 4) {
      const a = 768 + ((low ^ bytes[at]) & 255);
      const b = 512 + (((low >>> 8) ^ bytes[at + 1]) & 255);
      const c = 256 + (((low >>> 16) ^ bytes[at + 2]) & 255);
      const d = (low >>> 24) ^ bytes[at + 3];
      low = high ^ LOW[a] ^ LOW[b] ^ LOW[c] ^ LOW[d];
      high = HIGH[a] ^ HIGH[b] ^ HIGH[c] ^ HIGH[d];
    }
    for (; at < bytes.length; at++) {
      const index = (low ^ bytes[at]) & 255;
      low = ((low >>> 8) | (high << 24)) ^ LOW[index];
      high = (high >>> 8) ^ HIGH[index];
    }
  }
  const checksum = Buffer.alloc(CHECKSUM_LENGTH);
  checksum.writeInt32LE(high, checksum.writeInt32LE(low));
  return checksum;
}

export function endsInChecksum(data: Buffer): boolean {
  return crc64([data.subarray(0, -CHECKSUM_LENGTH)]).equals(data.subarray(-CHECKSUM_LENGTH));
}
