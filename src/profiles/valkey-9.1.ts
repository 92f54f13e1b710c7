import valkey90 from './valkey-9.0';
import { parseDouble } from '../data/float';
import { HAS_DATABASE_RULES } from '../features/acl/behaviours';
import { Users } from '../features/acl/users';
import { memberOf } from '../features/cluster/member';
import { EMBEDDED_LENGTH } from '../features/keys/object';
import { CALL_REFUSAL, SCRIPT_FAILURE } from '../features/scripting/behaviours';
import { cString, keyword, withDecimalFloats } from '../kernel/commands/arguments';
import { badSubcommand, error } from '../kernel/commands/errors';
import { choice, matching, memory } from '../kernel/config/kinds';
import { unknownCommand } from '../kernel/execution';
import { map, type Reply } from '../protocol/reply';
import { withoutResidue } from '../types/geo/distance';
import { LOOSE_SCORE } from '../types/sorted-set/behaviours';
import { parseDeadline } from '../types/string/commands/expiry';
import { GETEX_OPTIONS } from '../types/string/commands/get';
import { around, derive } from './derive';
import { itemsOf, withZeros } from './newer/additions';
import { all, reflagged, withKeyFlag, withReply } from './older/changes';
import { clusterScan } from './valkey/cluster-scan';
import { LUA_MODULE, moreSections } from './valkey/engine';
import { CHECKS_FIELDS_WORD } from './valkey/hash-commands';
import { withFields } from './valkey/identity';
import { SETTINGS_9_1 } from './valkey/settings';
import { keepingScriptsText } from './valkey/strings';

/** Where earlier releases give an empty set for a command that has none. */
function withSubcommandsInArray(description: Reply): Reply {
  if (!Array.isArray(description)) return description;
  const subcommands = description.at(-1);
  return description.with(-1, Array.isArray(subcommands) ? subcommands.map(withSubcommandsInArray) : []);
}

const firstRelease = derive(valkey90, {
  name: 'valkey-9.1',
  version: '9.1.0',
  modules: [clusterScan, moreSections, { name: 'settings-valkey-9.1', settings: SETTINGS_9_1 }],
  commands: {
    [`client|caching client|capa client|getname client|getredir client|id client|no-evict client|no-touch client|reply
      client|setinfo client|setname select`]: reflagged([], ['allow_busy']),
    [`zadd zincrby zunion zinter zunionstore zinterstore geoadd geosearch geosearchstore georadius georadius_ro
      georadiusbymember georadiusbymember_ro`]: around((client, args, inherited) =>
      withDecimalFloats(() => withoutResidue(() => inherited(client, args))),
    ),
    // The time is checked before the key is looked for.
    getex: around((client, args, inherited) => {
      const { expiry } = GETEX_OPTIONS.parse(client, args, 2);
      if (typeof expiry === 'object') parseDeadline(client, expiry.time, expiry.form);
      return inherited(client, args);
    }),
    'set setex psetex setnx mset msetnx msetex getset append': keepingScriptsText,
    'module|list': withReply((modules) => [LUA_MODULE, ...(modules as Reply[])]),
    hello: withReply((reply) =>
      map(itemsOf(reply).map((item) => (Array.isArray(item) ? [LUA_MODULE, ...item] : item))),
    ),
    'cluster|shards': around((client, args, inherited) => {
      const descriptions = inherited(client, args) as Reply[];
      return memberOf(client).slots.shards.map(({ id }, i) => map([...itemsOf(descriptions[i]), 'id', id]));
    }),
    'script|debug': all(
      { arity: -3 },
      around((client, args, inherited) => {
        if (args.length > 4) throw badSubcommand(args);
        if (keyword(args[3] ?? 'lua') === 'lua') return inherited(client, args);
        throw error(`No scripting engine found with name '${cString(args[3])}' to enable debug`);
      }),
    ),
  },
  settings: {
    'events-per-io-thread sanitize-dump-payload': null,
    'log-format': { kind: choice('legacy logfmt json') },
    'slot-migration-max-failover-repl-bytes': {
      kind: (value, present) => (value === '-1' ? value : memory(-1)(value, present)),
    },
    'cluster-announce-ip': {
      kind: matching(/^[^\s\0!#$%&()*+;<>?@[\]^{|}~,="'\\]*$/, 'cluster-announce-ip contains invalid character'),
    },
  },
  errors: [
    [
      /^ERR (Script attempted to access a non local key.*|Command '.*' in script attempted .* same slot)$/,
      'ERR Attempted to access a non local key in a cluster node',
    ],
  ],
  behaviours: [
    CALL_REFUSAL.becomes(
      (inherited) => (message, server, unknown) =>
        unknown && server.commands.named(unknown[0])?.subcommands
          ? unknownCommand(server, unknown).message.replace('ERR ', '')
          : inherited(message, server),
    ),
    CHECKS_FIELDS_WORD.is(true),
    HAS_DATABASE_RULES.is(true),
    SCRIPT_FAILURE.is((text, _, place) => `${text} script: on ${place}.`),
    LOOSE_SCORE.becomes((inherited) => (arg, isWeight) => {
      const text = cString(arg);
      if (/x|^\s/i.test(text)) return undefined;
      return isWeight ? parseDouble(text) : inherited(arg);
    }),
    // A key of 32 bytes or more has a longer header.
    EMBEDDED_LENGTH.is(
      (db, key) => 113 - key.length - (key.length < 32 ? 0 : 2) - (db.expiryOf(key) === undefined ? 0 : 8),
    ),
  ],
  info: {
    stats: (fields, server) =>
      withFields(fields, { acl_access_denied_tls_cert: { acl_access_denied_db: server.get(Users).denied.database } }),
    memory: withZeros({ mem_total_replication_buffers: 'mem_replicas_repl_buffer' }),
    cpu: (fields) => ({ ...fields, used_active_time_main_thread: fields.used_cpu_user }),
  },
});

export default derive(firstRelease, {
  name: 'valkey-9.1',
  version: '9.1.2',
  commands: {
    'georadius georadiusbymember': withKeyFlag('update', 'update', 'variable_flags'),
    hgetex: withKeyFlag('access', 'access', 'update'),
    'command command|info': withReply((commands) => (commands as Reply[]).map(withSubcommandsInArray)),
  },
});
