import type { CommandFlag } from '../../../kernel/commands/command';
import { key, keyRange, type CommandDefinition } from '../../../kernel/commands/define';
import type { KeyFlag } from '../../../kernel/commands/key-specs';
import type { JsonHandler } from './access';
import { Arguments } from './arguments';
import { arrappend, arrindex, arrinsert, arrlen, arrpop, arrtrim } from './arrays';
import { debug, get, mget, objkeys, objlen, resp, type } from './read';
import { numincrby, nummultby, numpowby, strappend, strlen, toggle } from './scalars';
import { clear, del, merge, mset, set } from './write';

/** Redis gives these to readers too. */
const USE: KeyFlag[] = ['RW', 'access', 'update'];

const OTHER_KEYS = new Map([
  ['mset', keyRange(1, USE, { step: 3 })],
  ['debug', key(2, USE)],
]);

function declare(flags: CommandFlag[], handlers: Record<string, JsonHandler>): CommandDefinition[] {
  return Object.entries(handlers).map(([word, handler]) => {
    const name = `json.${word}`;
    return {
      name,
      arity: -1,
      flags: [...flags, 'module'],
      acl: [flags.includes('write') ? 'write' : 'read', 'json'],
      keys: [OTHER_KEYS.get(word) ?? key(1, USE)],
      run: (client, args) => handler(client, new Arguments(name, args)),
    };
  });
}

export const jsonCommands: CommandDefinition[] = [
  ...declare(['write', 'denyoom'], { set, mset, merge, toggle, strappend, arrappend, arrinsert }),
  ...declare(['write'], { del, forget: del, clear, numincrby, nummultby, numpowby, arrpop, arrtrim }),
  ...declare(['readonly'], { get, mget, type, resp, debug, objkeys, objlen, strlen, arrindex, arrlen }),
];
