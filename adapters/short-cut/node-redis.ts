// node-redis keeps its socket and its decoder private, so values go the way that bytes do: by `write` and `data`.
import { formatDouble, fromBuffer, fromText, toBuffer, toText, type Bytes } from '../../src/core';
import { Delivery } from '../delivery';
import type { Hooks } from '../hooks/wrap';
import { MemorySocket } from '../socket';
import { toValue, type Dialect } from './values';

interface Callbacks {
  onReply(value: unknown): void;
  getTypeMapping(): object;
}

interface Decoder extends Callbacks {
  /** From version 6, it returns what its callbacks threw. */
  write(chunk: Buffer | Delivery): unknown[] | undefined;
}

type DecoderClass = (new (callbacks: Callbacks) => Decoder) & { prototype: Decoder };

/** A decoder that rounds more than once gets some of these wrong. */
const HARD_DOUBLES = [0.3, -4.35, 0.1 + 0.2, 1234.5678901234567, 2 ** 62, 1.1e-7, 1e23, 5e-324, -0, -Infinity, NaN];

/** Versions differ in how they round a double and in a map's prototype, so the decoder itself is asked. */
function dialectOf(Decoder: DecoderClass): Dialect {
  let decoded: unknown;
  const decoder = new Decoder({ onReply: (value) => (decoded = value), getTypeMapping: () => ({}) });
  const decode = (frame: string): unknown => (decoder.write(toBuffer(frame)), decoded);
  const prototype = Object.getPrototypeOf(decode('%0\r\n')) as object | null;
  const decodeDouble = (value: number, text = formatDouble(value)): unknown => decode(`,${text}\r\n`);
  let isExact: boolean | undefined;
  return {
    text: toText,
    keepsBooleans: true,
    double(value, text) {
      if (text !== undefined) return decodeDouble(value, text);
      if (isExact || Object.is(value, value | 0)) return value;
      isExact ??= HARD_DOUBLES.every((hard) => Object.is(decodeDouble(hard), hard));
      return decodeDouble(value);
    },
    newMap: prototype ? () => ({}) : () => Object.create(null) as Record<string, unknown>,
  };
}

function hookDecoder({ Decoder }: { Decoder: DecoderClass }): void {
  const { write } = Decoder.prototype;
  let dialect: Dialect | undefined;
  Decoder.prototype.write = function (chunk) {
    if (!(chunk instanceof Delivery)) return write.call(this, chunk);
    const rest = chunk.offerTo((reply, protocol) => {
      const value = toValue(reply, protocol, (dialect ??= dialectOf(Decoder)));
      // Only now is it known to be no push, for which there may be no command to have a mapping.
      if (value === undefined || Object.keys(this.getTypeMapping()).length > 0) return false;
      this.onReply(value);
      return true;
    });
    const thrown = rest.length === 0 ? rest : rest.flatMap((bytes) => write.call(this, bytes) ?? []);
    return thrown.length > 0 ? thrown : undefined;
  };
}

function hookEncoder(file: { default: (args: (string | Buffer)[]) => unknown[] }): void {
  const encode = file.default;
  file.default = (args) => {
    if (!MemorySocket.awaitsCommands) return encode(args);
    const command = new Array<Bytes>(args.length);
    for (let i = 0; i < args.length; i++) {
      const arg = args[i];
      if (typeof arg === 'string') command[i] = fromText(arg);
      else if (Buffer.isBuffer(arg)) command[i] = fromBuffer(arg);
      // The client has its own way of refusing it.
      else return encode(args);
    }
    // The server ignores an empty command.
    return args.length > 0 ? [command] : [];
  };
}

export const nodeRedisShortCut: Hooks = {
  'dist/lib/RESP/encoder.js': hookEncoder,
  'dist/lib/RESP/decoder.js': hookDecoder,
};
