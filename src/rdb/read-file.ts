import type { Int64 } from '../data/integer';
import type { Value } from '../data/value';
import { quote } from '../protocol/inline';
import type { Bytes } from '../protocol/reply';
import { damaged, OPCODE, RDB_VERSION, RdbError, VALKEY_RDB_VERSION } from './codes';
import { CHECKSUM_LENGTH, endsInChecksum } from './crc64';
import { Input } from './input';
import { takeModuleData } from './modules';

const HEADER_LENGTH = 9;
const FIRST_VERSION_WITH_CHECKSUM = 5;
const SHOWN_KEY_LENGTH = 100;

/** A copy taken through replication, as by `redis-cli --rdb -`, ends in this marker. */
const TRANSFER_MARKER = /^[\da-f]{40}$/;
const TRANSFER_MARKER_LENGTH = 40;

export interface StoredKey {
  readonly db: number;
  readonly key: Bytes;
  readonly value: Value;
  readonly expiry?: Int64;
  /** Its counter, if the file was saved under an LFU policy. */
  readonly frequency?: number;
}

function versionOf(file: Buffer): number {
  const [, ofRedis, ofValkey] =
    /^(?:REDIS(\d{4})|VALKEY(\d{3}))$/.exec(file.toString('latin1', 0, HEADER_LENGTH)) ?? [];
  const version = Number(ofRedis ?? ofValkey);
  if (!version) throw new RdbError(file.length === 0 ? 'it is empty' : 'it is not an RDB file');
  if (ofValkey && version !== VALKEY_RDB_VERSION) {
    throw new RdbError(
      `it has Valkey's RDB version ${version}, and the only one known is ${VALKEY_RDB_VERSION} (Valkey 9)`,
    );
  }
  if (ofRedis && version > RDB_VERSION) {
    throw new RdbError(`it has RDB version ${version}, and the newest known is ${RDB_VERSION} (Redis 8.8)`);
  }
  return version;
}

/** What lies between the header and the checksum, once both are found good. */
function bodyOf(file: Buffer): Input {
  const version = versionOf(file);
  if (version < FIRST_VERSION_WITH_CHECKSUM) return new Input(file.subarray(HEADER_LENGTH), version);
  const isMarked = TRANSFER_MARKER.test(file.subarray(-TRANSFER_MARKER_LENGTH).toString('latin1'));
  const data = isMarked ? file.subarray(0, -TRANSFER_MARKER_LENGTH) : file;
  // `rdbchecksum no` writes zeros.
  const isUnchecked = data.subarray(-CHECKSUM_LENGTH).every((byte) => byte === 0);
  if (!isUnchecked && !endsInChecksum(data)) throw damaged('its checksum is wrong, so it was changed or cut short');
  return new Input(data.subarray(HEADER_LENGTH, -CHECKSUM_LENGTH), version);
}

const readProperty = (input: Input): [name: Bytes, value: Bytes] => [input.string(), input.string()];

/** What a file's writer says of it, ahead of the data. Throws an RdbError, as all reading does. */
export function readProperties(file: Buffer): Map<Bytes, Bytes> {
  const input = bodyOf(file);
  const properties = new Map<Bytes, Bytes>();
  while (input.byte() === OPCODE.property) properties.set(...readProperty(input));
  return properties;
}

/** Reads the value that follows a layout's byte. */
type ValueReader = (input: Input, layout: number) => Value;

function readValueOf(key: Bytes, input: Input, layout: number, readValue: ValueReader): Value {
  try {
    return readValue(input, layout);
  } catch (error) {
    if (!(error instanceof RdbError)) throw error;
    throw new RdbError(`${error.message}, at the key ${quote(key.slice(0, SHOWN_KEY_LENGTH))}`);
  }
}

/** What a file has beside its keys. */
export interface FileExtras {
  /** The source of each function library. */
  readonly libraries: Bytes[];
  /** Each record of a module's own state, with the name of its type. */
  readonly moduleData: [name: string, record: Bytes][];
}

/** Reads a whole file, handing over each key but those of empty collections. */
export function readFile(file: Buffer, readValue: ValueReader, take: (stored: StoredKey) => void): FileExtras {
  const input = bodyOf(file);
  const libraries: Bytes[] = [];
  const moduleData: FileExtras['moduleData'] = [];
  let db = 0;
  let expiry: Int64 | undefined;
  let frequency: number | undefined;
  for (let code = input.byte(); code !== OPCODE.end; code = input.byte()) {
    if (code === OPCODE.expiryInMilliseconds) expiry = input.signed(8);
    else if (code === OPCODE.expiryInSeconds) expiry = 1000 * Number(input.signed(4));
    else if (code === OPCODE.database) db = input.length();
    else if (code === OPCODE.library) libraries.push(input.string());
    else if (code === OPCODE.property) readProperty(input);
    else if (code === OPCODE.frequency) frequency = input.byte();
    else if (code === OPCODE.idleTime) input.skipNumbers(1);
    else if (code === OPCODE.sizeHint) input.skipNumbers(2);
    else if (code === OPCODE.slotInfo) input.skipNumbers(3);
    else if (code === OPCODE.moduleData) {
      const [name, record] = takeModuleData(input);
      if (record !== undefined) moduleData.push([name, record]);
    } else {
      const key = input.string();
      const value = readValueOf(key, input, code, readValue);
      if (typeof value === 'string' || !value.isEmpty) take({ db, key, value, expiry, frequency });
      expiry = frequency = undefined;
    }
  }
  if (input.remaining > 0) throw damaged('something follows its end');
  return { libraries, moduleData };
}
