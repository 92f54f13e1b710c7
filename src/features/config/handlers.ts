import { globMatches } from '../../data/glob';
import { map, OK, type Bytes, type Reply, type ReplyError } from '../../protocol/reply';
import type { Client } from '../../kernel/client';
import type { ServerState } from '../../kernel/server-state';
import { cString } from '../../kernel/commands/arguments';
import { error, syntaxError } from '../../kernel/commands/errors';
import { SettingError } from '../../kernel/config/kinds';
import { assign, settings, valueOf, type Setting } from '../../kernel/config/settings';

const failure = (name: Bytes, reason: string): ReplyError =>
  error(`CONFIG SET failed (possibly related to argument '${name}') - ${reason}`);

export function get({ server }: Client, args: Bytes[]): Reply {
  const found = new Map<string, { name: Bytes; value: Bytes }>();
  const add = (name: string, shownName: Bytes): void => {
    const setting = settings.get(name);
    if (setting && !found.has(name)) found.set(name, { name: shownName, value: valueOf(server, setting) });
  };
  for (const arg of args.slice(2)) {
    const pattern = arg.toLowerCase();
    if (!/[*?[]/.test(pattern)) add(pattern, arg);
    else for (const [name, { isHidden }] of settings) if (!isHidden && globMatches(pattern, name)) add(name, name);
  }
  return map(server.random.order.byName([...found.values()]).flatMap(({ name, value }) => [name, value]));
}

/** The values to set, by the name that each was given under. */
function readPairs(args: Bytes[]): Map<string, Bytes> {
  if (args.length % 2 === 1) throw syntaxError();
  const values = new Map<string, Bytes>();
  for (let i = 2; i < args.length; i += 2) {
    const name = args[i].toLowerCase();
    const setting = settings.get(name);
    if (!setting) throw error(`Unknown option or number of arguments for CONFIG SET - '${cString(args[i])}'`);
    if (setting.access) throw failure(args[i], `can't set ${setting.access} config`);
    if (values.has(name)) throw failure(args[i], 'duplicate parameter');
    values.set(name, args[i + 1]);
  }
  return values;
}

function check(server: ServerState, name: string, value: Bytes): [Setting, Bytes] {
  const setting = settings.get(name) as Setting;
  const present = valueOf(server, setting);
  try {
    const checked = setting.kind(value, present);
    if (checked === present || !['port', 'tls-port', 'bind'].includes(name)) return [setting, checked];
    throw new SettingError('redis-double cannot move to another address while it runs');
  } catch (cause) {
    throw cause instanceof SettingError ? failure(name, cause.message) : cause;
  }
}

export function set({ server }: Client, args: Bytes[]): Reply {
  const changes = [...readPairs(args)].map(([name, value]) => check(server, name, value));
  for (const [setting, value] of changes) assign(server, setting, value);
  server.memoryLimit?.enforce();
  return OK;
}
