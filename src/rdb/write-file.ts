import type { Deadlines } from '../data/deadlines';
import type { Dict } from '../data/dict';
import type { Value } from '../data/value';
import type { Bytes } from '../protocol/reply';
import { OPCODE, VALKEY_RDB_VERSION } from './codes';
import { crc64 } from './crc64';
import { Output } from './output';
import { writeLibraries } from './payload';

export interface DatabaseContents {
  readonly id: number;
  readonly values: Dict<Value>;
  readonly expiries: Deadlines;
  /** Under an LFU policy, each key's counter. */
  readonly frequencyOf?: (key: Bytes) => number;
}

/** Writes the byte of a value's layout, its key and its contents. */
type ValueWriter = (output: Output, value: Value, key: Bytes) => void;

export interface FileOptions {
  readonly version: number;
  readonly writeValue: ValueWriter;
  /** The source of each function library. */
  readonly libraries: Bytes[];
  /** Each record of a module's own state. */
  readonly moduleData: Bytes[];
  /** What the writer says of itself and of the file. */
  readonly properties: Map<Bytes, Bytes>;
}

function writeDatabase(output: Output, contents: DatabaseContents, writeValue: ValueWriter): void {
  const { id, values, expiries, frequencyOf } = contents;
  if (values.size === 0) return;
  output.byte(OPCODE.database);
  output.number(id);
  output.byte(OPCODE.sizeHint);
  output.number(values.size);
  output.number(expiries.size);
  values.forEach((value, key) => {
    const expiry = expiries.get(key);
    if (expiry !== undefined) {
      output.byte(OPCODE.expiryInMilliseconds);
      output.signed(expiry, 8);
    }
    if (frequencyOf) {
      output.byte(OPCODE.frequency);
      output.byte(frequencyOf(key));
    }
    writeValue(output, value, key);
  });
}

/** The bytes of a file. It is not compressed, since commands wait while it is made. */
export function writeFile(
  databases: readonly DatabaseContents[],
  { version, writeValue, libraries, moduleData, properties }: FileOptions,
): Buffer[] {
  const output = new Output(false);
  output.rawText(version === VALKEY_RDB_VERSION ? `VALKEY0${version}` : `REDIS${`${version}`.padStart(4, '0')}`);
  for (const [name, value] of properties) {
    output.byte(OPCODE.property);
    output.string(name);
    output.string(value);
  }
  for (const record of moduleData) {
    output.byte(OPCODE.moduleData);
    output.rawText(record);
  }
  writeLibraries(output, libraries);
  for (const contents of databases) writeDatabase(output, contents, writeValue);
  output.byte(OPCODE.end);
  const { chunks } = output;
  return [...chunks, crc64(chunks)];
}
