import type { KeyWrite } from '../../kernel/writes';
import type { Bytes } from '../../protocol/reply';
import type { PubSub } from '../pubsub/pubsub';

const withLength = (name: Bytes): Bytes => `${name.length}:${name}`;

/** Redis 8.8's four kinds of event that also name the fields of a hash. */
export function publishSubkeys(pubsub: PubSub, letters: Bytes, { db, key, event, subkeys }: KeyWrite): void {
  if (!subkeys || !event) return;
  const list = subkeys.map(withLength).join();
  if (letters.includes('S')) pubsub.publish(`__subkeyspace@${db.id}__:${key}`, `${event}|${list}`);
  if (letters.includes('T')) pubsub.publish(`__subkeyevent@${db.id}__:${event}`, `${withLength(key)}|${list}`);
  // A line break in the key would make this channel's name ambiguous.
  if (letters.includes('I') && !key.includes('\n')) {
    for (const subkey of subkeys) pubsub.publish(`__subkeyspaceitem@${db.id}__:${key}\n${subkey}`, event);
  }
  if (letters.includes('V')) pubsub.publish(`__subkeyspaceevent@${db.id}__:${event}|${key}`, list);
}
