// Feeds a reader mangled copies of good input. Anything but the reader's own refusal ends the process with an error.
// Usage: fuzz requests|payloads|files [SEED]
import assert from 'node:assert';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { loadContents } from '../../src/features/persistence/contents';
import { RequestParser } from '../../src/kernel/request-parser';
import { ReplyError } from '../../src/protocol/reply';
import { RdbError } from '../../src/rdb/codes';
import { Input } from '../../src/rdb/input';
import { Output } from '../../src/rdb/output';
import { readFile } from '../../src/rdb/read-file';
import { Server } from '../../src/kernel/server';
import { REDIS_8_0 } from '../../src/profiles/redis-8.0';

const [target, seed = '1'] = process.argv.slice(2);
const server = new Server(REDIS_8_0);

let state = createHash('sha1').update(seed).digest().readUInt32LE();
const below = (bound: number) =>
  Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * bound);
const pick = <T>(items: T[]) => items[below(items.length)];

const LURES = [
  '\0',
  '\xff',
  '\x80\x7f\xff\xff\xff',
  `\x81${'\xff'.repeat(8)}`,
  '\xc3',
  '\r\n',
  '*2147483647',
  '$536870000',
  '-',
  '"',
];

function mangle(text: string): string {
  for (let edits = 1 + below(3); edits > 0; edits--) {
    const at = below(text.length);
    const inserted = pick([String.fromCharCode(below(256)), pick(LURES), text.substr(below(text.length), below(30))]);
    text = text.slice(0, at) + inserted + text.slice(at + pick([inserted.length, inserted.length, 0, below(30)]));
  }
  return text;
}

const FILES = ['redis-6.0', 'redis-7.0', 'redis-8.0', 'redis-double-0.1-modules'].map((name) =>
  readFileSync(`test/rdb/fixtures/${name}.rdb`),
);

function encode(value: Parameters<typeof server.modules.types.write>[1], compresses = false): Buffer {
  const output = new Output(compresses);
  server.modules.types.write(output, value);
  return Buffer.concat(output.chunks);
}

function decode(bytes: Buffer) {
  const input = new Input(bytes);
  return server.modules.types.read(input, input.byte(), server.config);
}

const PAYLOADS: string[] = [];
for (const file of FILES) {
  readFile(
    file,
    (input, layout) => server.modules.types.read(input, layout, server.config),
    ({ value }) => {
      if (typeof value !== 'string') PAYLOADS.push(...[true, false].map((z) => encode(value, z).toString('latin1')));
    },
  );
}

const TARGETS: Record<string, [rounds: number, run: () => void]> = {
  requests: [
    30_000,
    () => {
      const wire = mangle('*3\r\n$3\r\nSET\r\n$1\r\nk\r\n$0\r\n\r\nECHO "a\\x41" \'b\'\r\n*0\r\n*1\r\n$4\r\nPING\r\n');
      const parser = new RequestParser({ maxBulkLength: 2 ** 29, isAuthenticated: true });
      const split = below(wire.length);
      for (const chunk of [wire.slice(0, split), wire.slice(split)]) {
        parser.feed(chunk);
        for (let args = parser.next(); args; args = parser.next()) assert(args.length > 0);
      }
    },
  ],
  payloads: [
    10_000,
    () => {
      const value = decode(Buffer.from(mangle(pick(PAYLOADS)), 'latin1'));
      if (typeof value !== 'string' && value.isEmpty) return;
      // What was let in must never make a file that we then refuse.
      assert.doesNotThrow(() => decode(encode(value)));
    },
  ],
  files: [
    1500,
    () => {
      // A checksum of zeros is not checked, which lets the damage reach the readers.
      const file = Buffer.from(mangle(pick(FILES).toString('latin1').slice(0, -8)) + '\0'.repeat(8), 'latin1');
      server.turn(() => loadContents(server, file));
    },
  ],
};

// Most rounds end in an error, whose stack would take most of the time.
Error.stackTraceLimit = 3;

const [rounds, run] = TARGETS[target];
let refused = 0;
for (let round = 0; round < rounds; round++) {
  try {
    run();
  } catch (error) {
    if (!(error instanceof (target === 'requests' ? ReplyError : RdbError))) throw error;
    refused++;
  }
}
console.log(JSON.stringify({ accepted: rounds - refused, refused, megabytes: process.resourceUsage().maxRSS / 1024 }));
