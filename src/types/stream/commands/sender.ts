import { sha1 } from '../../../data/digest';
import { error } from '../../../kernel/commands/errors';
import { exclusive, values, type Option } from '../../../kernel/commands/options';
import type { Bytes } from '../../../protocol/reply';
import type { Message } from '../idempotence';

/** Without a name, a message is known by its content. */
type Sender = Pick<Message, 'producer'> & Partial<Message>;

function senderOption(option: string, length: number): Option<Sender> {
  const empty = (what: string): Error => error(`syntax error, ${option} requires a non-empty ${what} ID`);
  const read = ([producer, name]: Bytes[]): Sender => {
    if (producer === '') throw empty('producer');
    if (name === '') throw empty('idempotent');
    return { producer, name };
  };
  return values(length, read, { since: '8.6' });
}

/** XADD's `IDMP producer name` and `IDMPAUTO producer`. */
export const SENDER = exclusive(
  { idmp: senderOption('IDMP', 2), idmpauto: senderOption('IDMPAUTO', 1) },
  { once: true, conflict: () => error('syntax error, IDMP/IDMPAUTO specified multiple times') },
);

/** The order of the fields makes no difference. */
export function messageOf({ producer, name }: Sender, fields: Bytes[]): Message {
  if (name !== undefined) return { producer, name };
  const pairs = fields.flatMap((field, i) => (i % 2 === 0 ? JSON.stringify([field, fields[i + 1]]) : []));
  return { producer, name: sha1(pairs.sort().join()) };
}
