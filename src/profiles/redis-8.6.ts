import { isAddress } from '../data/hosts';
import { hotKeys } from '../features/hotkeys';
import type { SettingDefinitions } from '../kernel/config/definitions';
import { choice, SettingError, wordsOf, yesOrNo, type Kind } from '../kernel/config/kinds';
import { fromBuffer, toBuffer } from '../protocol/bytes';
import type { Bytes } from '../protocol/reply';
import { CHECKSUM_LENGTH, crc64 } from '../rdb/crc64';
import { OFFSET_FROM_END } from '../types/sorted-set/behaviours';
import { PRODUCER_SETTINGS, producerCommands, producerFacts } from '../types/stream/commands/producers';
import type { Stream } from '../types/stream/stream';
import { REDUCE_MAY_GROW } from '../types/vector-set/behaviours';
import { around, derive } from './derive';
import { withFieldsAfter, withZeros } from './newer/additions';
import redis84 from './redis-8.4';

export const tooLateToTrack = (): Error => new SettingError('memory tracking cannot be enabled at runtime');

const address: Kind = (value) => {
  if (value === '' || isAddress(value)) return value;
  throw new SettingError('Cluster announce IP must be a valid IPv4 or IPv6 address');
};

export const slotStats: Kind = (value) => {
  const words = wordsOf(value.toLowerCase());
  if (!/^(no|yes|cpu|net|mem)( (no|yes|cpu|net|mem))*$/i.test(value)) {
    throw new SettingError('argument(s) must be one of the following: no, yes, cpu, net, mem');
  }
  const chosen = ['cpu', 'net', 'mem'].filter((word) => words.includes(word));
  return words.includes('yes') || chosen.length === 3 ? 'yes' : chosen.join(' ') || 'no';
};

const INERT_SETTINGS: SettingDefinitions = {
  'key-memory-histograms': {
    kind(value, present) {
      if (yesOrNo(value, present) === 'yes') throw tooLateToTrack();
      return 'no';
    },
    initial: 'no',
  },
  'tls-auth-clients-user': {
    kind(value) {
      if (!/^(cn|off)$/i.test(value)) throw new SettingError('argument(s) must be one of the following: CN, off');
      return value.length === 2 ? 'CN' : 'off';
    },
    initial: 'off',
  },
};

/** Zeros in place of a payload's checksum say that it has none. */
function checksummed(payload: Bytes): Bytes {
  if (!payload.endsWith('\0'.repeat(CHECKSUM_LENGTH))) return payload;
  const body = payload.slice(0, -CHECKSUM_LENGTH);
  return body + fromBuffer(crc64([toBuffer(body)]));
}

const withNewStats = withZeros({
  expired_subkeys: 'expired_subkeys_active',
  expired_keys: 'expired_keys_active',
  acl_access_denied_channel: 'acl_access_denied_tls_cert',
});

export default derive(redis84, {
  name: 'redis-8.6',
  version: '8.6.3',
  rdbVersion: 13,
  modules: [
    { name: 'stream-producers', group: 'stream', commands: producerCommands, settings: PRODUCER_SETTINGS },
    { name: 'settings-8.6', settings: INERT_SETTINGS },
    hotKeys,
  ],
  commands: {
    'subscribe psubscribe ssubscribe': (inherited) => ({ ...inherited, flags: ['denyoom', ...inherited.flags] }),
    'georadius georadiusbymember xread xreadgroup': (inherited) => ({
      ...inherited,
      keys: inherited.keys?.map((spec) => ({ ...spec, flags: spec.flags.filter((flag) => flag !== 'incomplete') })),
    }),
    'restore restore-asking': around((client, args, inherited) =>
      inherited(client, args.with(3, checksummed(args[3]))),
    ),
    'function|restore': around((client, args, inherited) => inherited(client, args.with(2, checksummed(args[2])))),
    'xinfo|stream': around((client, args, inherited) => {
      const reply = inherited(client, args);
      const facts = producerFacts(client.db.peek(args[2]) as Stream, client.server.now);
      return withFieldsAfter(reply, 'recorded-first-entry-id', facts);
    }),
  },
  errors: [[/^(ERR unknown command '.*'), with args beginning with: $/s, '$1']],
  settings: {
    'cluster-slot-stats-enabled': { kind: slotStats },
    'cluster-announce-ip': { kind: address },
    'repl-diskless-load': { kind: choice('disabled on-empty-db swapdb flushdb') },
    'maxmemory-policy': {
      kind: choice(
        'volatile-lru volatile-lfu volatile-random volatile-ttl volatile-lrm allkeys-lru allkeys-lfu allkeys-random allkeys-lrm noeviction',
      ),
    },
  },
  behaviours: [OFFSET_FROM_END.is(false), REDUCE_MAY_GROW.is(false)],
  info: {
    stats: (fields, { stats }) => ({
      ...withNewStats(fields),
      expired_subkeys_active: stats.sweptFields,
      expired_keys_active: stats.sweptKeys,
    }),
  },
});
