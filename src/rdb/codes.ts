/** The newest version that can be read, which Redis 8.8 writes. */
export const RDB_VERSION = 14;

/** Valkey 9 jumps to this version, which is Redis's 11 with one more layout. Earlier Valkeys write 11. */
export const VALKEY_RDB_VERSION = 80;
const LAST_SHARED_VERSION = 11;

/** The newest version of Redis's whose layouts a version has. */
export const asRedisVersion = (version: number): number =>
  version === VALKEY_RDB_VERSION ? LAST_SHARED_VERSION : version;

/** The bytes that stand where a value's type could, and start something else. */
export const OPCODE = {
  slotInfo: 244,
  library: 245,
  moduleData: 247,
  idleTime: 248,
  frequency: 249,
  property: 250,
  sizeHint: 251,
  expiryInMilliseconds: 252,
  expiryInSeconds: 253,
  database: 254,
  end: 255,
} as const;

/** The first byte of a length that needs more than 14 bits, or of a string that is not stored as it is. */
export const PREFIX = { length32: 0x80, length64: 0x81, int8: 0xc0, int16: 0xc1, int32: 0xc2, lzf: 0xc3 } as const;

/** Data that cannot be loaded. The message says why, and goes on from "cannot load the file: ". */
export class RdbError extends Error {}

export const damaged = (detail: string): RdbError => new RdbError(`it is damaged (${detail})`);

export const unrepresentable = (what: string): RdbError =>
  new RdbError(`it holds ${what}, which redis-double cannot represent`);
