import { fromBuffer, toBuffer } from '../protocol/bytes';
import type { Bytes } from '../protocol/reply';
import { OPCODE, RdbError } from './codes';
import { CHECKSUM_LENGTH, crc64, endsInChecksum } from './crc64';
import { Input } from './input';
import { Output } from './output';

const FOOTER_LENGTH = 2 + CHECKSUM_LENGTH;

/** What DUMP and FUNCTION DUMP give: some contents, the format's version and a checksum. */
export function sealPayload(version: number, write: (output: Output) => void): Buffer {
  const output = new Output(true);
  write(output);
  output.signed(version, 2);
  const { chunks } = output;
  return Buffer.concat([...chunks, crc64(chunks)]);
}

/** The contents; undefined if the version is refused or the checksum is wrong. */
export function openPayload(payload: Bytes, takesVersion: (version: number) => boolean): Input | undefined {
  const data = toBuffer(payload);
  const end = data.length - FOOTER_LENGTH;
  if (end < 0 || !takesVersion(data.readUInt16LE(end)) || !endsInChecksum(data)) return undefined;
  return new Input(data.subarray(0, end), data.readUInt16LE(end));
}

export function writeLibraries(output: Output, sources: Iterable<Bytes>): void {
  for (const source of sources) {
    output.byte(OPCODE.library);
    output.string(source);
  }
}

/** The payload of FUNCTION DUMP. */
export function dumpLibraries(version: number, sources: Iterable<Bytes>): Bytes {
  return fromBuffer(sealPayload(version, (output) => writeLibraries(output, sources)));
}

/** The source of each library in a payload of FUNCTION DUMP, or what is wrong with it. */
export function restoreLibraries(
  payload: Bytes,
  takesVersion: (version: number) => boolean,
): Bytes[] | 'bad-footer' | 'not-a-library' | 'damaged' {
  const input = openPayload(payload, takesVersion);
  if (!input) return 'bad-footer';
  const sources: Bytes[] = [];
  try {
    while (input.remaining > 0) {
      if (input.byte() !== OPCODE.library) return 'not-a-library';
      sources.push(input.string());
    }
  } catch (error) {
    if (error instanceof RdbError) return 'damaged';
    throw error;
  }
  return sources;
}
