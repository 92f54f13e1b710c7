// The commands that went after Redis 6.2, and how it describes its own.
import { cString } from '../../data/c-string';
import type { Client } from '../../kernel/client';
import { oneOf } from '../../kernel/commands/arguments';
import type { CommandDefinition } from '../../kernel/commands/command';
import { error, notSupported } from '../../kernel/commands/errors';
import { unknownKeys } from '../../kernel/commands/key-specs';
import { declareOptions, exclusive, keyword, values } from '../../kernel/commands/options';
import { map, NO_REPLY, ReplyError, set, status, type Bytes, type Reply } from '../../protocol/reply';
import { compareStrings, LCS_OPTIONS, readPair } from '../../types/string/commands/lcs';
import { around } from '../derive';

const STRALGO_OPTIONS = declareOptions({
  ...LCS_OPTIONS,
  pair: exclusive(
    { strings: values(2, (words) => words), keys: values(2, (names, client) => readPair(client, names)) },
    { once: true, conflict: () => error('Either use STRINGS or KEYS') },
  ),
});

const stralgo: CommandDefinition = {
  name: 'stralgo',
  arity: -2,
  flags: ['readonly'],
  acl: ['string'],
  keys: [unknownKeys(['RO', 'access'])],
  findKeys(args) {
    const at = args.findIndex((arg) => ['strings', 'keys'].includes(keyword(arg)));
    const hasKeys = at > 0 && keyword(args[at]) === 'keys' && at + 2 < args.length;
    return hasKeys ? [at + 1, at + 2].map((index) => ({ index, flags: ['RO', 'access'] })) : [];
  },
  run(client, args) {
    oneOf(args[1], 'lcs');
    const options = STRALGO_OPTIONS.parse(client, args, 2);
    if (!options.pair) throw error('Please specify two strings: STRINGS or KEYS options are mandatory');
    return compareStrings(client, options.pair, options);
  },
};

/** A word of an HTTP request, which ends the connection. */
const trap = (name: string): CommandDefinition => ({
  name,
  arity: -1,
  flags: ['readonly', 'loading', 'stale'],
  run(client) {
    client.kill();
    return NO_REPLY;
  },
});

export const COMMANDS_6_2 = [stralgo, trap('post'), trap('host:')];

const RANDOM = `client cluster command dump hgetall hrandfield hscan info lastsave memory migrate object pttl pubsub randomkey
  scan slowlog spop srandmember sscan time ttl xack xadd xautoclaim xclaim xinfo xpending xtrim zrandmember zscan`;
const SORTED_FOR_SCRIPTS = 'hkeys hvals keys sdiff sinter smembers sunion';
const SHOWN_FLAGS =
  `write readonly denyoom module admin pubsub noscript random sort_for_script loading stale skip_monitor
  skip_slowlog asking fast no_auth may_replicate movablekeys`.split(/\s+/);

/** QUIT is not in the table yet. */
export const isListed = (entry: Reply): boolean => !Array.isArray(entry) || entry[0] !== 'quit';

/** An entry of COMMAND, which has seven fields. */
export function describeBriefly({ server }: Client, entry: Reply): Reply {
  if (!Array.isArray(entry) || !isListed(entry)) return null;
  const name = entry[0] as string;
  const flags = (entry[2] as { items: Reply[] }).items.map((flag) => (flag as { text: Bytes }).text);
  if (RANDOM.split(/\s+/).includes(name)) flags.push('random');
  if (SORTED_FOR_SCRIPTS.split(' ').includes(name)) flags.push('sort_for_script');
  if (server.commands.named(name)?.has('may_replicate')) flags.push('may_replicate');
  return entry.slice(0, 7).with(2, set(SHOWN_FLAGS.filter((flag) => flags.includes(flag)).map(status)));
}

const WITHOUT_REASONS = [
  'save',
  'notify-keyspace-events',
  'client-output-buffer-limit',
  'oom-score-adj-values',
  'watchdog-period',
];

export const configSet = around((client, args, inherited) => {
  try {
    return inherited(client, args);
  } catch (thrown) {
    if (!(thrown instanceof ReplyError)) throw thrown;
    const [name, value] = args.slice(2).map(cString);
    const reason = /^ERR CONFIG SET failed .*?'\) - (.*)/s.exec(thrown.message)?.[1];
    if (reason === undefined || reason === "can't set immutable config")
      throw error(`Unsupported CONFIG parameter: ${name}`);
    if (reason === "can't set protected config") throw notSupported(`CONFIG SET ${name}`, 'give it at start-up');
    const detail = WITHOUT_REASONS.includes(name.toLowerCase())
      ? ''
      : ` - ${reason.replace('argument(s)', 'argument')}`;
    throw error(`Invalid argument '${value}' for CONFIG SET '${name}'${detail}`);
  }
});

/** Names come back in lower case. `replicaof` is known, though no pattern lists it. */
export const configGet = around((client, args, inherited) => {
  const name = args[2].toLowerCase();
  return name === 'replicaof'
    ? map([name, client.server.settings.textOf(name)])
    : inherited(client, args.with(2, name));
});
