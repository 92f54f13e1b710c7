import type { Bytes } from '../../protocol/reply';
import type { PubSub } from '../pubsub/pubsub';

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

export type EventClass = keyof typeof CLASS_LETTERS;

export interface KeyEvent {
  readonly eventClass: EventClass;
  readonly event: string;
  readonly db: number;
  readonly key: Bytes;
}

export function publishEvent(pubsub: PubSub, letters: string, { eventClass, event, db, key }: KeyEvent): void {
  const isInAll = eventClass !== 'miss' && eventClass !== 'new';
  if (!letters.includes(CLASS_LETTERS[eventClass]) && !(isInAll && letters.includes('A'))) return;
  if (letters.includes('K')) pubsub.publish(`__keyspace@${db}__:${key}`, event);
  if (letters.includes('E')) pubsub.publish(`__keyevent@${db}__:${event}`, key);
}
