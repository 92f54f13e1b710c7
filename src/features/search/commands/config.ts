import type { Client } from '../../../kernel/client';
import type { Setting } from '../../../kernel/config/definitions';
import { SettingError } from '../../../kernel/config/kinds';
import { keyed, OK, status, type Bytes, type Reply } from '../../../protocol/reply';
import { Arguments, fail, MALFORMED, OUT_OF_BOUNDS } from '../arguments';
import { notSupported } from '../../../kernel/commands/errors';
import { MAX_DIALECT, SETTINGS } from '../settings';

type Name = keyof typeof SETTINGS;

const NAMES = new Map((Object.keys(SETTINGS) as Name[]).map((name) => [SETTINGS[name].formerly, name]));
NAMES.set('MAXEXPANSIONS', 'search-max-prefix-expansions');

const UNLIMITED = 2 ** 31;

const isLimitOnResults = (name: Name): boolean => name.endsWith('-results');

function show({ server }: Client, name: Name): Reply {
  const value = server.config[name];
  return value === '' ? null : value === UNLIMITED && isLimitOnResults(name) ? 'unlimited' : `${value}`;
}

function readValue(args: Arguments, name: Name, { initial }: Setting): Bytes {
  if (typeof initial === 'string') return args.next();
  if (typeof initial === 'boolean') {
    const word = args.next().toLowerCase();
    return word === 'true' ? 'yes' : word === 'false' ? 'no' : fail(MALFORMED);
  }
  const value = args.integer(String, isLimitOnResults(name) ? -Infinity : 0);
  if (name === 'search-default-dialect' && value > MAX_DIALECT)
    fail(`Default dialect version cannot be higher than ${MAX_DIALECT}`);
  return `${isLimitOnResults(name) && (value < 0 || value > UNLIMITED) ? UNLIMITED : value}`;
}

function assign({ server }: Client, name: Name, args: Arguments): Reply {
  const setting = server.modules.settings.get(name)!;
  if (setting.access) fail('Not modifiable at runtime');
  const value = readValue(args, name, setting);
  try {
    // CONFIG SET cannot turn the timeout off, and this can.
    server.settings.assign([[setting, name === 'search-timeout' ? value : setting.kind(value, '', server.config)]]);
  } catch (error) {
    if (!(error instanceof SettingError)) throw error;
    fail(name === 'search-on-timeout' ? 'Invalid ON_TIMEOUT value' : OUT_OF_BOUNDS);
  }
  return args.left > 0 ? status('EXCESSARGS') : OK;
}

/** FT.CONFIG: the `search-` settings under their older names. */
export function configure(client: Client, words: Bytes[]): Reply {
  const [action, wanted] = [words[1].toUpperCase(), words[2].toUpperCase()];
  if (action === 'SET') return assign(client, NAMES.get(wanted) ?? fail('Invalid option'), new Arguments(words, 3));
  if (action === 'HELP') throw notSupported("'FT.CONFIG HELP'", 'it has no descriptions of the settings');
  if (action !== 'GET') return status('No such configuration action');
  const found = [...NAMES].filter(([formerly]) => wanted === '*' || wanted === formerly);
  return keyed(found.flatMap(([formerly, name]) => [status(formerly), show(client, name)]));
}
