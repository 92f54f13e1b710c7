// How the commands on data differ in Redis 6.2.
import type { Client } from '../../kernel/client';
import { integer, keyword } from '../../kernel/commands/arguments';
import { error, noSuchKey, syntaxError } from '../../kernel/commands/errors';
import { TIME_OPTIONS } from '../../kernel/commands/expiry-options';
import { keyRange, locateKeys } from '../../kernel/commands/key-specs';
import { NULL_ARRAY, ReplyError, type Bytes } from '../../protocol/reply';
import { noteChange } from '../../types/stream/commands/arguments';
import { findStreamKeys } from '../../types/stream/commands/reads';
import { Stream } from '../../types/stream/stream';
import { around, type Differences, type ErrorChange } from '../derive';
import { uncounted, withArguments, type Change } from './changes';

/** NX and GET cannot be combined, and GET reads nothing once XX has failed. */
const setWithoutNxGet = around((client, args, inherited) => {
  const options: string[] = [];
  for (let i = 3; i < args.length; i += TIME_OPTIONS.has(keyword(args[i])) ? 2 : 1) options.push(keyword(args[i]));
  if (options.includes('nx') && options.includes('get')) throw syntaxError();
  const fails = options.includes('xx') && client.db.peek(args[1]) === undefined;
  return fails ? uncounted(client, args, inherited) : inherited(client, args);
});

/** A range has no unit, so more than so many arguments are too many. */
const withoutUnit = (most: number): Change => withArguments((args) => (args.length > most ? [...args, '', ''] : args));

/** A write counts as a change even if no bit is different. */
const alwaysChanging = around((client, args, inherited) => {
  const { changes } = client.server;
  const reply = inherited(client, args);
  const hasWritten = !Array.isArray(reply) || args.some((arg, i) => i > 1 && /^(set|incrby)$/i.test(arg));
  if (hasWritten && client.server.changes === changes) client.db.changed(args[1], 'string', 'setbit');
  return reply;
});

/** A unit must be in lower case. `isAt` tells the index of one. */
const withLowerCaseUnits = (isAt: (index: number, args: Bytes[]) => boolean): Change =>
  withArguments((args) =>
    args.map((arg, i) => (/^(k?m|ft|mi)$/i.test(arg) && arg !== arg.toLowerCase() && isAt(i, args) ? 'unknown' : arg)),
  );

const followsShape = (index: number, args: Bytes[]): boolean =>
  index > 3 && (keyword(args[index - 2]) === 'byradius' || keyword(args[index - 3]) === 'bybox');

const destinationLast: Change = (definition) => ({
  ...definition,
  findKeys(args) {
    const keys = locateKeys(definition.keys ?? [], args);
    return keys && [...keys.slice(1), keys[0]];
  },
});

/** The handler's own complaint about a number of arguments that the arity allows. */
const complainingAs = (name: string): Change =>
  around((client, args, inherited) => {
    try {
      return inherited(client, args);
    } catch (thrown) {
      const isArity = thrown instanceof ReplyError && thrown.message.startsWith('ERR wrong number of arguments');
      throw isArity ? error(`wrong number of arguments for ${name}`) : thrown;
    }
  });

const hasStore = (client: Client, args: Bytes[]): boolean => (client.command?.locateKeys(args)?.length ?? 0) > 1;

export const DATA_COMMANDS_6_2: Differences['commands'] = {
  set: setWithoutNxGet,
  bitcount: withoutUnit(4),
  bitpos: withoutUnit(5),
  'xread xreadgroup': { findKeys: findStreamKeys },
  // A reader goes on waiting when its stream is deleted.
  xreadgroup: around((client, args, inherited) => {
    const reply = inherited(client, args);
    if (!client.blocked) return reply;
    const { request } = client.blocked;
    client.server.blocking.release(client);
    return client.block({ ...request, wakesOnDelete: false });
  }),
  xsetid: around((client, args, inherited) => {
    if (!client.db.find(args[1], Stream)) throw noSuchKey();
    return inherited(client, args);
  }),
  xadd: complainingAs('XADD'),
  'mset msetnx': complainingAs('MSET'),
  'setbit bitfield': alwaysChanging,
  pfmerge: { findKeys: (args) => locateKeys([keyRange(1, ['RW'])], args) },
  'xgroup|delconsumer': around((client, args, inherited) => {
    const { changes } = client.server;
    const pending = inherited(client, args);
    if (client.server.changes === changes) noteChange(client, args[2], 'xgroup-delconsumer');
    return pending;
  }),
  'copy sdiffstore sinterstore sunionstore zdiffstore zinterstore zunionstore zrangestore': around(uncounted),
  'zdiffstore zinterstore zunionstore': destinationLast,
  pfcount: around((client, args, inherited) =>
    args.length > 2 ? inherited(client, args) : uncounted(client, args, inherited),
  ),
  sort: around((client, args, inherited) =>
    hasStore(client, args) ? uncounted(client, args, inherited) : inherited(client, args),
  ),
  'lpop rpop': around((client, args, inherited) => {
    if (args.length === 3 && args[2] === '0') return NULL_ARRAY;
    const reply = inherited(client, args);
    return reply === NULL_ARRAY ? null : reply;
  }),
  'zpopmin zpopmax': around((client, args, inherited) =>
    args.length === 3 && integer(args[2]) <= 0 ? [] : inherited(client, args),
  ),
  'geodist georadiusbymember georadiusbymember_ro': withLowerCaseUnits((index) => index === 4),
  'georadius georadius_ro': withLowerCaseUnits((index) => index === 5),
  'geosearch geosearchstore': withLowerCaseUnits(followsShape),
  'xinfo|stream xinfo|groups xinfo|consumers': around(uncounted),
  'xgroup|create': withArguments((args) => (args.length > 6 ? [...args, 'unknown'] : args)),
};

export const DATA_ERRORS_6_2: ErrorChange[] = [
  [/^(ERR invalid expire time in )'(\w+)' command/, '$1$2'],
  [/^(ERR at least 1 input key is needed for )'(\w+)' command/, '$1$2'],
  [/, 2 from the second \.\.\. or use .*/, ', 2 from the second, ...', 'lpos'],
  ['value is NaN or Infinity', 'increment would produce NaN or Infinity', 'hincrbyfloat'],
  ['please use M, KM, FT, MI', 'please use m, km, ft, mi'],
  [
    /^ERR .* is not compatible with WITHDIST, .*/,
    'ERR STORE option in GEORADIUS is not compatible with WITHDIST, WITHHASH and WITHCOORDS options',
  ],
];
