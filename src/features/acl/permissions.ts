import type { Client } from '../../kernel/client';
import type { Command } from '../../kernel/commands/command';
import type { KeyFlag } from '../../kernel/commands/key-specs';
import type { Bytes } from '../../protocol/reply';
import { denyDatabase } from './databases';
import { READ, WRITE, type Selector } from './selector';

export interface Denial {
  readonly reason: 'database' | 'command' | 'key' | 'channel';
  /** The name of the command, key or channel. */
  readonly object: Bytes;
  readonly index: number;
}

const SPECIFICITY = { database: -1, command: 0, key: 1, channel: 2 };

const accessFor = (flags: readonly KeyFlag[]): number =>
  (flags.includes('access') ? READ : 0) |
  (flags.includes('insert') || flags.includes('update') || flags.includes('delete') ? WRITE : 0);

/** How many arguments, from the first on, are channels that need a permission. */
function countChannels({ name }: Command, args: Bytes[]): number {
  if (name === 'publish' || name === 'spublish') return 1;
  return name === 'subscribe' || name === 'ssubscribe' || name === 'psubscribe' ? args.length - 1 : 0;
}

function denyIn(selector: Selector, command: Command, args: Bytes[]): Denial | undefined {
  if (!selector.allowsCommand(command, args)) return { reason: 'command', object: command.name, index: 0 };
  for (const { index, flags } of selector.hasAllKeys ? [] : (command.locateKeys(args) ?? [])) {
    if (!flags.includes('not_key') && !selector.allowsKey(args[index], accessFor(flags))) {
      return { reason: 'key', object: args[index], index };
    }
  }
  for (let index = 1; index <= countChannels(command, args); index++) {
    if (!selector.allowsChannel(args[index], command.name === 'psubscribe')) {
      return { reason: 'channel', object: args[index], index };
    }
  }
  return undefined;
}

/** What a user may do: whatever one of the selectors allows on its own. */
export class Permissions {
  constructor(readonly selectors: readonly Selector[]) {}

  /** When every selector objects, this is the objection of the one that came closest. Only a client has a database. */
  deny(command: Command, args: Bytes[], client?: Client): Denial | undefined {
    let closest: Denial | undefined;
    for (const selector of this.selectors) {
      const { databases } = selector;
      const denial =
        (client && databases && denyDatabase(databases, client, command, args)) ?? denyIn(selector, command, args);
      if (!denial) return undefined;
      if (!closest || (SPECIFICITY[denial.reason] - SPECIFICITY[closest.reason] || denial.index - closest.index) > 0) {
        closest = denial;
      }
    }
    return closest;
  }

  /** Whether a command may read keys that its arguments do not name, as SORT does. */
  readsAllKeys(command: Command, args: Bytes[]): boolean {
    return this.selectors.some((selector) => selector.readsAllKeys && !denyIn(selector, command, args));
  }

  allowsChannel(name: Bytes, isPattern: boolean): boolean {
    return this.selectors.some((selector) => selector.allowsChannel(name, isPattern));
  }
}
