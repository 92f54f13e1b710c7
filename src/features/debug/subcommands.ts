import type { Client } from '../../kernel/client';
import { keyword, nonNegative } from '../../kernel/commands/arguments';
import type { Handler } from '../../kernel/commands/define';
import { badSubcommand, error, noSuchKey, notSupported } from '../../kernel/commands/errors';
import { parseMemory } from '../../kernel/config/kinds';
import { Sleep } from '../../kernel/sleep';
import { MAX_BYTES_LENGTH } from '../../protocol/bytes';
import {
  attribute,
  bignum,
  double,
  map,
  OK,
  push,
  ReplyError,
  sequence,
  set,
  status,
  verbatim,
  type Bytes,
  type Reply,
} from '../../protocol/reply';
import { lruClock } from '../info/process';
import { encodingOf, idleSeconds, referenceCount } from '../keys/object';
import { payloadOf } from '../persistence/payloads';
import { reload } from '../persistence/reload';

/** A DUMP payload's type, version and checksum. */
const PAYLOAD_FRAME_BYTES = 11;
const MAX_POPULATED_KEYS = 2 ** 24;

const PROTOCOL_SAMPLES = new Map<string, Reply>([
  ['string', 'Hello World'],
  ['integer', 12345],
  ['double', double(3.141)],
  ['bignum', bignum('1234567999999999999999999999999999999')],
  ['null', null],
  ['array', [0, 1, 2]],
  ['set', set([0, 1, 2])],
  ['map', map([0, false, 1, true, 2, false])],
  ['attrib', sequence([attribute(['key-popularity', ['key:123', 90]]), 'Some real reply following the attribute'])],
  ['push', 'Some real reply following the push reply'],
  ['verbatim', verbatim('This is a verbatim\nstring')],
  ['true', true],
  ['false', false],
]);

function protocol(client: Client, args: Bytes[]): Reply {
  const type = keyword(args[2]);
  const sample = PROTOCOL_SAMPLES.get(type);
  if (sample === undefined) {
    throw error(`Wrong protocol type name. Please use one of the following: ${[...PROTOCOL_SAMPLES.keys()].join('|')}`);
  }
  if (type === 'push' && client.protocol === 2) throw error('RESP2 is not supported by this command');
  if (type === 'push') client.push(push(['server-cpu-usage', 42]));
  return sample;
}

function sleep({ server }: Client, args: Bytes[]): Reply {
  const milliseconds = parseFloat(args[2]) * 1000;
  if (milliseconds > 0 && milliseconds < Infinity) (server.sleep ??= new Sleep(server)).extend(milliseconds);
  return OK;
}

function object(client: Client, [, , key]: Bytes[]): Reply {
  const { server, db } = client;
  const value = db.keyspace.values.get(key);
  if (value === undefined) throw noSuchKey();
  const idle = idleSeconds(client, key);
  return status(
    `Value at:0x0 refcount:${referenceCount(value, client)} encoding:${encodingOf(value)} ` +
      `serializedlength:${payloadOf(server, value).length - PAYLOAD_FRAME_BYTES} lru:${lruClock(Math.floor(server.now / 1000) - idle)} lru_seconds_idle:${idle}`,
  );
}

function populate({ db }: Client, args: Bytes[]): Reply {
  const count = nonNegative(args[2]);
  const size = args.length > 4 ? nonNegative(args[4]) : 0;
  if (count > MAX_POPULATED_KEYS)
    throw notSupported(`more than ${MAX_POPULATED_KEYS} keys`, 'a database holds no more');
  if (count > 0 && size > MAX_BYTES_LENGTH) throw notSupported('values of over 512 MB', 'a string holds no more');
  for (let i = 0; i < count; i++) {
    const key = `${args[3] ?? 'key'}:${i}`;
    if (db.peek(key) !== undefined) continue;
    db.put(key, size === 0 ? `value:${i}` : `value:${i}`.padEnd(size, '\0').slice(0, size));
    db.changed(key);
  }
  return OK;
}

function setActiveExpire({ server }: Client, args: Bytes[]): Reply {
  server.expiry.isActive = Boolean(parseInt(args[2]));
  return OK;
}

function packedThreshold(_: Client, args: Bytes[]): Reply {
  if ((parseMemory(args[2]) ?? Infinity) <= 2 ** 32 - 2 ** 20) return OK;
  throw error('argument must be a memory value bigger than 1 and smaller than 4gb');
}

const help = (): Reply =>
  ['DEBUG <subcommand> [<arg> [value] [opt] ...]. Subcommands are:', ...SUBCOMMANDS.keys()].map((line, index) =>
    status(index === 0 ? line : line.toUpperCase()),
  );

/** These tune what only Redis has, and change nothing that a client can see. */
const unseen: Handler = () => OK;

/** With the least and the most arguments that follow the name. */
const SUBCOMMANDS = new Map<string, [least: number, most: number, run: Handler]>([
  ['change-repl-id', [0, 0, unseen]],
  ['dict-resizing', [1, 1, unseen]],
  ['error', [1, 1, (_, args) => new ReplyError(args[2])]],
  ['help', [0, 0, help]],
  ['log', [1, 1, unseen]],
  ['object', [1, 1, object]],
  ['pause-cron', [1, 1, unseen]],
  ['populate', [1, 3, populate]],
  ['protocol', [1, 1, protocol]],
  ['quicklist-packed-threshold', [1, 1, packedThreshold]],
  ['reload', [0, Infinity, reload]],
  ['replybuffer', [2, 2, unseen]],
  ['set-active-expire', [1, 1, setActiveExpire]],
  ['sleep', [1, 1, sleep]],
]);

const INTERNAL = new Set(
  `aof-flush-sleep assert client-eviction clusterlink config-rewrite-force-all crash-and-recover digest digest-value
  drop-cluster-packet-filter htstats htstats-key leak listpack loadaof mallctl mallctl-str oom panic quicklist repl-pause
  replicate restart script sdslen segfault set-disable-deny-scripts sleep-after-fork stringmatch-test structsize`.split(
    /\s+/,
  ),
);

export function runSubcommand(client: Client, args: Bytes[]): Reply {
  const name = keyword(args[1]);
  if (INTERNAL.has(name)) throw notSupported(`DEBUG ${name.toUpperCase()}`, 'it concerns the inside of a real server');
  const [least = 0, most = 0, run] = SUBCOMMANDS.get(name) ?? [];
  if (!run || args.length - 2 < least || args.length - 2 > most) throw badSubcommand(args);
  return run(client, args);
}
