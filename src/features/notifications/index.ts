import type { SettingDefinitions } from '../../kernel/config/definitions';
import { SettingError, type Kind } from '../../kernel/config/kinds';
import type { Module } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import type { Switch } from '../../kernel/switchboard';
import type { EventClass, KeyWrite, Lookup } from '../../kernel/writes';
import type { Bytes } from '../../protocol/reply';
import { PubSub } from '../pubsub/pubsub';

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
  miss: 'm',
  new: 'n',
};

const ALL_EVENT_CLASSES = 'g$lshzxetd';

const eventClasses: Kind = (value) => {
  if (/[^Ag$lshzxeKEtmdn]/.test(value)) throw new SettingError("Invalid event class character. Use 'Ag$lshzxeKEtmdn'.");
  const given = (letters: string): string => [...letters].filter((letter) => value.includes(letter)).join('');
  const hasAll = value.includes('A') || given(ALL_EVENT_CLASSES) === ALL_EVENT_CLASSES;
  return (hasAll ? 'A' : given(ALL_EVENT_CLASSES)) + given('nKEm');
};

const SETTINGS = {
  'notify-keyspace-events': {
    kind: eventClasses,
    apply: (server: Server): void => server.get(Notifications).update(),
    // Redis does not show that new keys are announced when it shows the other classes as A.
    show: (letters: Bytes): Bytes => letters.replace('An', 'A'),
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

  private publish({ db, key }: KeyWrite | Lookup, eventClass: EventClass | 'miss', event: string): void {
    const letters = this.server.config['notify-keyspace-events'];
    const isInAll = eventClass !== 'miss' && eventClass !== 'new';
    if (!letters.includes(CLASS_LETTERS[eventClass]) && !(isInAll && letters.includes('A'))) return;
    const pubsub = this.server.get(PubSub);
    if (letters.includes('K')) pubsub.publish(`__keyspace@${db.id}__:${key}`, event);
    if (letters.includes('E')) pubsub.publish(`__keyevent@${db.id}__:${event}`, key);
  }
}

export const notifications: Module = {
  name: 'notifications',
  settings: SETTINGS,
  attach: (server) => new Notifications(server),
};
