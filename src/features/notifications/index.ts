import type { SettingDefinitions } from '../../kernel/config/definitions';
import { SettingError, type Kind } from '../../kernel/config/kinds';
import type { Module } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import type { Switch } from '../../kernel/switchboard';
import type { EventClass, KeyWrite, Lookup } from '../../kernel/writes';
import type { Bytes } from '../../protocol/reply';
import { PubSub } from '../pubsub/pubsub';
import { publishSubkeys } from './subkeys';

/** Each class of keyspace event, with its letter in `notify-keyspace-events`. */
const CLASS_LETTERS = {
  generic: 'g',
  string: '$',
  list: 'l',
  set: 's',
  hash: 'h',
  zset: 'z',
  expired: 'x',
  evicted: 'e',
  stream: 't',
  module: 'd',
  array: 'a',
  miss: 'm',
  new: 'n',
  overwritten: 'o',
  type_changed: 'c',
};

/** `all` are the letters that A stands for. `others` are in the order that Redis shows them, and `named` in its error's. */
export function eventLetters(all: string, others: string, named = 'Ag$lshzxeKEtmdn'): Kind {
  return (value) => {
    if (![...value].every((letter) => `A${all}${others}`.includes(letter))) {
      throw new SettingError(`Invalid event class character. Use '${named}'.`);
    }
    const given = (letters: string): string => [...letters].filter((letter) => value.includes(letter)).join('');
    return (value.includes('A') || given(all) === all ? 'A' : given(all)) + given(others);
  };
}

const OUTSIDE_ALL = 'mnoc';

/** Whether `notify-keyspace-events` asks for a class. */
function isAsked(letters: Bytes, eventClass: EventClass | 'miss'): boolean {
  const letter = CLASS_LETTERS[eventClass];
  return letters.includes(letter) || (letters.includes('A') && !OUTSIDE_ALL.includes(letter));
}

const SETTINGS = {
  'notify-keyspace-events': {
    kind: eventLetters('g$lshzxetd', 'nKEm'),
    apply: (server: Server): void => server.get(Notifications).update(),
    // Redis does not show that new or overwritten keys are announced when it shows the other classes as A.
    show: (letters: Bytes): Bytes => letters.replace(/A[noc]+/, 'A'),
  },
} satisfies SettingDefinitions;

declare module '../../kernel/config/definitions' {
  interface Config extends ValuesOf<typeof SETTINGS> {}
}

/** Publishes the events of the write feed. */
class Notifications {
  private readonly listeners: Switch[];

  constructor(private readonly server: Server) {
    this.listeners = [
      server.writes.add((write) => {
        if ('key' in write && write.eventClass && write.event) this.publish(write, write.eventClass, write.event);
      }),
      server.lookups.add((lookup) => {
        if (lookup.kind === 'miss') this.publish(lookup, 'miss', 'keymiss');
      }),
    ];
  }

  update(): void {
    const isOn = this.server.config['notify-keyspace-events'] !== '';
    for (const listener of this.listeners) listener.set(isOn);
    this.server.expiry.observe(this, isOn);
  }

  private publish(happening: KeyWrite | Lookup, eventClass: EventClass | 'miss', event: string): void {
    const { db, key } = happening;
    const letters = this.server.config['notify-keyspace-events'];
    if (!isAsked(letters, eventClass)) return;
    const pubsub = this.server.get(PubSub);
    if (letters.includes('K')) pubsub.publish(`__keyspace@${db.id}__:${key}`, event);
    if (letters.includes('E')) pubsub.publish(`__keyevent@${db.id}__:${event}`, key);
    if ('subkeys' in happening && /[STIV]/.test(letters)) publishSubkeys(pubsub, letters, happening);
  }
}

export const notifications: Module = {
  name: 'notifications',
  settings: SETTINGS,
  attach: (server) => new Notifications(server),
};
