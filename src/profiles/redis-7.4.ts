import { cString } from '../data/c-string';
import { parseDouble, parseLenientDouble } from '../data/float';
import { formatFixed } from '../data/printf';
import { ABSENT_CLIENT_FIELDS } from '../features/connection/behaviours';
import { yesOrNo } from '../kernel/config/kinds';
import type { Bytes } from '../protocol/reply';
import { LOOSE_SCORE, OFFSET_FROM_END } from '../types/sorted-set/behaviours';
import { derive } from './derive';
import { reflagged, spellDoubles, withKeyFlag, withReply } from './older/changes';
import { REDIS_8_0 } from './redis-8.0';

const LEAST_NORMAL = 2 ** -1022;

/** C's strtod takes hexadecimal and leading spaces. SORT refuses what it reports as out of range. */
function readAsStrtod(arg: Bytes, isWeight = false): number | undefined {
  if (cString(arg) === '') return 0;
  const text = cString(arg).replace(/^[ \t-\r]+/, '');
  const score = (isWeight ? parseDouble : parseLenientDouble)(text);
  return isWeight && score && Math.abs(score) < LEAST_NORMAL ? undefined : score;
}

export default derive(REDIS_8_0, {
  name: 'redis-7.4',
  version: '7.4.7',
  bundled: [],
  commands: {
    'hexpire hexpireat hpexpire hpexpireat': reflagged([], ['denyoom']),
    'httl hpttl': { tips: [] },
    'xread xreadgroup georadius georadiusbymember': withKeyFlag('incomplete'),
    'xread xreadgroup': { findKeys: undefined },
    'geopos geosearch georadius georadius_ro georadiusbymember georadiusbymember_ro': withReply((reply) =>
      spellDoubles(reply, (degrees) => formatFixed(degrees, 17).replace(/\.?0+$/, '')),
    ),
  },
  modules: [
    {
      name: 'settings-7.4',
      settings: { 'io-threads-do-reads': { kind: yesOrNo, initial: 'no', access: 'immutable' } },
    },
  ],
  settings: {
    'cluster-compatibility-sample-ratio replica-full-sync-buffer-limit repl-rdb-channel': null,
    'loading-process-events-interval-bytes': { initial: '2097152' },
  },
  errors: [["an ID, '+', or '$' must", "an ID or '$$' must", 'xread']],
  info: { 'threads keysizes': null, memory: 'mem_replica_full_sync_buffer' },
  behaviours: [LOOSE_SCORE.is(readAsStrtod), OFFSET_FROM_END.is(false), ABSENT_CLIENT_FIELDS.is(['io-thread'])],
});
