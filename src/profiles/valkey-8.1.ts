import valkey80 from './valkey-8.0';
import { murmur3 } from '../data/murmur3';
import { compareIds, isMinId } from '../data/stream-id';
import { CLIENT_LINE } from '../features/connection/behaviours';
import { EMBEDDED_LENGTH, SHARES_INTEGERS } from '../features/keys/object';
import { Pause } from '../features/pause';
import { TAKES_VERSION } from '../features/persistence/payloads';
import { LUA_API, STRING_HASH } from '../features/scripting/behaviours';
import { keyword } from '../kernel/commands/arguments';
import { REMOVE_IF_PAST } from '../kernel/commands/behaviours';
import type { CommandDefinition } from '../kernel/commands/command';
import { error } from '../kernel/commands/errors';
import { choice } from '../kernel/config/kinds';
import type { Database } from '../kernel/database';
import { map, OK, type Bytes } from '../protocol/reply';
import { UNKNOWN } from '../types/stream/group';
import { COUNTING, type Counting } from '../types/stream/progress';
import { COMPARISON_IS_HIT } from '../types/string/commands/set';
import { around, derive, withSubcommands } from './derive';
import { itemsOf, withZeros } from './newer/additions';
import { reflagged, withArguments } from './older/changes';
import { killFiltered, listClients } from './valkey/client-filters';
import { commandLog } from './valkey/command-log';
import { withFields } from './valkey/identity';
import { capabilitiesOf } from './valkey/redirects';
import { SETTINGS_8_1 } from './valkey/settings';

const INSECURE_GLOBALS = ['getfenv', 'setfenv', 'newproxy'];

const importSource: CommandDefinition = {
  name: 'import-source',
  arity: 3,
  flags: ['noscript', 'loading', 'stale'],
  acl: ['connection'],
  limitation: 'only `OFF`, since `import-mode` cannot be switched on',
  run(_, args) {
    if (keyword(args[2]) !== 'off') throw error('Server is not in import mode');
    return OK;
  },
};

function expireNow(db: Database, name: Bytes): boolean {
  if (db.peek(name) === undefined) return false;
  db.expire(name);
  db.server.changes++;
  return true;
}

/** Any deletion ahead of a group spoils its counter. A read notices that trimming has passed it by, but its lag does not. */
function withRegardToDeletions({ entriesAfter }: Counting): Counting {
  return {
    isSound(stream, group, next) {
      if (next) return COUNTING.usual.isSound(stream, group);
      const { length, maxDeletedId, entriesAdded } = stream;
      const hasGap = length > 0 && !isMinId(maxDeletedId) && compareIds(group.lastId, maxDeletedId) <= 0;
      return group.entriesRead !== UNKNOWN && entriesAdded !== 0 && !hasGap;
    },
    entriesAfter: (stream, id) =>
      stream.length > 0 && !isMinId(id) && compareIds(id, stream.maxDeletedId) < 0
        ? undefined
        : entriesAfter(stream, id),
  };
}

export default derive(valkey80, {
  name: 'valkey-8.1',
  version: '8.1.1',
  modules: [commandLog, { name: 'settings-valkey-8.1', settings: SETTINGS_8_1 }],
  commands: {
    client: withSubcommands(importSource),
    'client|list': { run: listClients },
    'client|kill': killFiltered,
    // With too many words, those after the first go unread.
    'client|pause client|unblock': withArguments((args) => (args.length > 4 ? args.slice(0, 3) : args)),
    'memory|malloc-stats memory|purge': reflagged([], ['loading']),
    exec: reflagged(['skip_slowlog'], ['skip_commandlog']),
    // A save is over before its reply, so there is never one to cancel.
    bgsave: around((client, args, inherited) => {
      if (args.length !== 2 || keyword(args[1]) !== 'cancel') return inherited(client, args);
      throw error('Background saving is currently not in progress or scheduled');
    }),
    hello: around((client, args, inherited) => {
      const reply = inherited(client, args);
      const zone = client.server.settings.textOf('availability-zone');
      return zone ? map([...itemsOf(reply), 'availability_zone', zone]) : reply;
    }),
  },
  settings: {
    'dynamic-hz io-threads-do-reads': null,
    'repl-diskless-load': { kind: choice('disabled on-empty-db swapdb flush-before-load') },
    'events-per-io-thread': { isHidden: true },
    'slowlog-log-slower-than': { alias: 'commandlog-execution-slower-than' },
    'slowlog-max-len': { alias: 'commandlog-slow-execution-max-len' },
  },
  errors: [
    [
      /^ERR Unexpected engine in script shebang: #!(.*)/,
      "ERR Could not find scripting engine '$1'",
      'eval eval_ro script|load',
    ],
    ['Error registering functions: ERR Library names', 'Function names', 'function|load function|restore'],
    [/Error registering functions: ERR (?=Function already exists)/, '', 'function|load function|restore'],
  ],
  info: {
    server: (fields) =>
      withFields(fields, { valkey_version: { valkey_release_stage: 'ga' }, configured_hz: { clients_hz: fields.hz } }),
    clients(fields, server) {
      const [actions, remaining] = server.get(Pause).status;
      const reason = actions === 'none' ? 'none' : 'client_pause';
      return { ...fields, paused_reason: reason, paused_actions: actions, paused_timeout_milliseconds: remaining };
    },
    stats: withZeros({ io_threaded_freed_objects: 'io_threaded_accept_processed' }),
  },
  behaviours: [
    STRING_HASH.is((text) => murmur3(text, text.length)),
    REMOVE_IF_PAST.is(expireNow),
    SHARES_INTEGERS.is(false),
    COMPARISON_IS_HIT.is(false),
    // The key and its expiry share the allocation. From 32 bytes on, a key's always has room for the expiry.
    EMBEDDED_LENGTH.is((db, key) => 41 - key.length - (key.length < 32 && db.expiryOf(key) !== undefined ? 8 : 0)),
    COUNTING.becomes(withRegardToDeletions),
    CLIENT_LINE.becomes(
      (inherited) => (line, client) => inherited(line, client).replace(' db=', ` capa=${capabilitiesOf(client)} db=`),
    ),
    LUA_API.is((_, globals, server) => {
      if (server.settings.textOf('lua-enable-insecure-api') === 'no')
        for (const name of INSECURE_GLOBALS) globals.set(name, undefined);
    }),
    TAKES_VERSION.is(
      (version, { profile, settings }) =>
        settings.textOf('rdb-version-check') === 'relaxed' ||
        version === profile.rdbVersion ||
        version <= valkey80.rdbVersion,
    ),
  ],
});
