import { resolve } from 'node:path';
import { configure } from '../features/config/configure';
import { settings } from '../kernel/config/settings';
import { switchesOffUnsupported } from '../features/config/unsupported';
import { fromText, toText } from '../protocol/bytes';
import { ReplyError, type Bytes } from '../protocol/reply';
import type { Server } from '../kernel/server';
import { Client } from '../kernel/client';
import type { Command } from '../kernel/commands/command';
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

function addUser(server: Server, rules: Bytes[]): void {
  const [name, ...rest] = rules;
  const setUser = server.commands.named('acl|setuser') as Command;
  server.atStartUp(() => setUser.run(new Client(server), ['acl', 'setuser', name, 'reset', ...rest]));
}

function apply(server: Server, { name, values }: Directive): void {
  if (switchesOffUnsupported(name, values)) return;
  const value = values.join(' ');
  if (name === 'user' && values.length > 0) {
    addUser(server, values);
  } else {
    if (!settings.has(name)) throw new Error('unknown setting; see --help');
    if (values.length === 0 && name !== 'save') throw new Error('a value is missing');
    if (values.length > 1 && !LISTS.has(name)) throw new Error('it takes one value; put quotes round spaces');
    configure(server, name, name === 'dir' ? fromText(resolve(toText(value))) : value);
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
  for (const [name, value] of Object.entries({ ...DEFAULTS, dir: fromText(resolve()) })) configure(server, name, value);
  for (const directive of mergeSaves(directives)) {
    try {
      apply(server, directive);
    } catch (error) {
      const { message } = error as Error;
      throw usageError(directive.origin, error instanceof ReplyError ? message.replace(/^ERR /, '') : message);
    }
  }
}

/** A setting as text; empty if it was not given. */
export const settingOf = (server: Server, name: string): string => toText(server.settings.get(name) ?? '');
