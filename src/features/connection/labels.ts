import type { Client } from '../../kernel/client';
import type { Bytes } from '../../protocol/reply';

/** What a client has said of itself, which only CLIENT LIST shows. */
interface Labels {
  libraryName: Bytes;
  libraryVersion: Bytes;
  isNoEvict: boolean;
}

const labels = new WeakMap<Client, Labels>();

export function labelsOf(client: Client): Labels {
  let own = labels.get(client);
  if (!own) labels.set(client, (own = { libraryName: '', libraryVersion: '', isNoEvict: false }));
  return own;
}
