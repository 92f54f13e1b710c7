import { resolve } from 'node:path';
import { applyRules } from '../features/acl/rules';
import { Users } from '../features/acl/users';
import { switchesOffUnsupported } from '../features/config/unsupported';
import type { Server } from '../kernel/server';
import { fromText, toText } from '../protocol/bytes';
import { ReplyError, type Bytes } from '../protocol/reply';
import { usageError, type Directive } from './directives';

/** Where they differ from those of an in-process server. */
const DEFAULTS = { bind: '127.0.0.1 -::1', 'enable-debug-command': 'no' };

/** The settings whose value is several words. */
const LISTS = new Set([
  'bind',
  'client-output-buffer-limit',
  'latency-tracking-info-percentiles',
  'oom-score-adj-values',
  'save',
  'shutdown-on-sigint',
  'shutdown-on-sigterm',
]);

function addUser(server: Server, [name, ...rules]: Bytes[]): void {
  server.get(Users).start(applyRules(server, name, ['reset', ...rules]));
}

function apply(server: Server, { name, values }: Directive): void {
  if (switchesOffUnsupported(name, values)) return;
  const value = values.join(' ');
  if (name === 'user' && values.length > 0) {
    addUser(server, values);
  } else {
    if (!server.modules.settings.get(name)) throw new Error('unknown setting; see --help');
    if (values.length === 0 && name !== 'save') throw new Error('a value is missing');
    if (values.length > 1 && !LISTS.has(name)) throw new Error('it takes one value; put quotes round spaces');
    server.settings.start(name, name === 'dir' ? fromText(resolve(toText(value))) : value);
  }
}

/** Each `save` adds to those before it, and an empty one clears them. */
function mergeSaves(directives: Directive[]): Directive[] {
  let points: Bytes[] = [];
  return directives.map((directive) => {
    if (directive.name !== 'save') return directive;
    points = directive.values.join('') === '' ? [] : [...points, ...directive.values];
    return { ...directive, values: points };
  });
}

/** Throws an Error of one line that says where the fault is. */
export function applySettings(server: Server, directives: Directive[]): void {
  for (const [name, value] of Object.entries({ ...DEFAULTS, dir: fromText(resolve()) }))
    server.settings.start(name, value);
  // As in Redis, the users come after the settings, wherever they stand.
  const rank = ({ name }: Directive): number => Number(name === 'user');
  for (const directive of mergeSaves(directives).sort((a, b) => rank(a) - rank(b))) {
    try {
      apply(server, directive);
    } catch (error) {
      const { message } = error as Error;
      throw usageError(directive.origin, error instanceof ReplyError ? message.replace(/^ERR /, '') : message);
    }
  }
}

/** A setting as text. */
export const settingOf = (server: Server, name: string): string => toText(server.settings.textOf(name));
