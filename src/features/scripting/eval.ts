import { sha1 } from '../../data/digest';
import type { Client } from '../../kernel/client';
import { integer } from '../../kernel/commands/arguments';
import { Closure, type Prototype } from '../../lua/values';
import { ReplyError, type Bytes, type Reply } from '../../protocol/reply';
import { flagsOfScript, KEY_LOCKING } from './flags';
import { EVAL_API } from './redis-api';
import { compile, Sandbox, splitArguments, type Program } from './sandbox';
import { Scripts } from './scripts';

const SHA_LENGTH = 40;
const MAX_CACHED_SOURCE = 2 ** 23;
const CACHE_OVERHEAD = 500;

interface Script extends Program {
  readonly prototype: Prototype;
}

/** By body, for all servers: a test that starts on a fresh server need not compile its libraries' scripts again. */
const compiled = new Map<Bytes, Script>();
let cachedSource = 0;

function scriptOf({ isRestRequest }: Client, body: Bytes): Script {
  let script = compiled.get(body);
  if (script && (isRestRequest || !script.flags?.includes(KEY_LOCKING))) return script;
  const flags = flagsOfScript(body, isRestRequest);
  script = {
    name: sha1(body),
    flags,
    prototype: compile(body, '@user_script', 'Error compiling script (new function)'),
  };
  if (cachedSource > MAX_CACHED_SOURCE) {
    compiled.clear();
    cachedSource = 0;
  }
  cachedSource += body.length + CACHE_OVERHEAD;
  compiled.set(body, script);
  return script;
}

function runScript(client: Client, args: Bytes[], find: (client: Client, word: Bytes) => Script): Reply {
  const { server } = client;
  const [keys, rest] = splitArguments(args, integer(args[2]));
  const script = find(client, args[1]);
  const scripts = server.get(Scripts);
  const sandbox = (scripts.sandbox ??= new Sandbox(server, EVAL_API));
  scripts.noteUse(script.name);
  sandbox.globals.set('KEYS', keys);
  sandbox.globals.set('ARGV', rest);
  return sandbox.run(client, script, new Closure(script.prototype, [], sandbox.globals), []);
}

const noScript = (): ReplyError => new ReplyError('NOSCRIPT No matching script. Please use EVAL.');

function byBody(client: Client, body: Bytes): Script {
  const script = scriptOf(client, body);
  client.server.get(Scripts).add(script.name, body, true);
  return script;
}

function bySha(client: Client, sha: Bytes): Script {
  const body = client.server.get(Scripts).body(sha);
  if (body === undefined) throw noScript();
  return scriptOf(client, body);
}

export const evaluate = (client: Client, args: Bytes[]): Reply => runScript(client, args, byBody);

export function evaluateSha(client: Client, args: Bytes[]): Reply {
  if (args[1].length !== SHA_LENGTH) throw noScript();
  return runScript(client, args, bySha);
}

export function loadScript(client: Client, [, , body]: Bytes[]): Reply {
  const { name } = scriptOf(client, body);
  client.server.get(Scripts).add(name, body, false);
  return name;
}
