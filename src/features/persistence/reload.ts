import type { Client } from '../../kernel/client';
import { error, notSupported } from '../../kernel/commands/errors';
import { declareOptions, flag } from '../../kernel/commands/options';
import { OK, type Bytes, type Reply } from '../../protocol/reply';
import { encodeContents, loadContents } from './contents';
import { persistenceOf } from './saves';

const OPTIONS = declareOptions(
  { merge: flag(), noflush: flag(), nosave: flag() },
  { unknown: () => error('DEBUG RELOAD only supports the MERGE, NOFLUSH and NOSAVE options.') },
);

/** DEBUG RELOAD: the data goes through the file's format and back. Loading over equal data leaves no key to merge. */
export function reload(client: Client, args: Bytes[]): Reply {
  const { server } = client;
  const { nosave } = OPTIONS.parse(client, args, 2);
  if (nosave) throw notSupported('DEBUG RELOAD NOSAVE', 'the data file is read only at start-up');
  persistenceOf(server).save();
  loadContents(server, Buffer.concat(encodeContents([server])));
  return OK;
}
