// Valkey 8 takes the word Redis out of the errors of its Lua API.
import { API_FIELDS, CALL_REFUSAL } from '../../features/scripting/behaviours';
import type { Departure } from '../../kernel/behaviour';
import { LuaError } from '../../lua/machine';
import { Table } from '../../lua/table';
import type { Native, Value } from '../../lua/values';

/** The functions whose errors come from elsewhere. */
const CALLS = ['call', 'pcall'];

const reword = (message: string): string =>
  message
    .replace(/\bredis\.(?=[a-z])/, 'server.')
    .replace('this redis lib call', 'this call')
    .replace('Lua redis lib command', 'Command')
    .replace(/(?<=Unknown |calling )Redis /, '');

const withOwnErrors =
  (inherited: Native): Native =>
  (args) => {
    try {
      return inherited(args);
    } catch (thrown) {
      if (thrown instanceof LuaError && thrown.value instanceof Table) {
        thrown.value.set('err', reword(thrown.value.get('err') as string));
      }
      throw thrown;
    }
  };

const revise = ([name, value]: [string, Value]): [string, Value] => [
  name,
  typeof value === 'function' && !CALLS.includes(name) ? withOwnErrors(value) : value,
];

export const LUA_WORDING: Departure[] = [
  CALL_REFUSAL.is(reword),
  API_FIELDS.becomes(
    (inherited) => (api, profile) => Object.fromEntries(Object.entries(inherited(api, profile)).map(revise)),
  ),
];
