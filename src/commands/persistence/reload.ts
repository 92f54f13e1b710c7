import { OK, type Bytes, type Reply } from '../../protocol/reply';
import type { Client } from '../../state/client';
import { keyword } from '../arguments';
import { error, notSupported } from '../errors';
import { persistenceOf } from './save';

/** DEBUG RELOAD: the data goes through the file's format and back. Loading over equal data leaves no key to merge. */
export function reload({ server }: Client, args: Bytes[]): Reply {
  const options = args.slice(2).map(keyword);
  if (!options.every((option) => ['merge', 'noflush', 'nosave'].includes(option))) {
    throw error('DEBUG RELOAD only supports the MERGE, NOFLUSH and NOSAVE options.');
  }
  if (options.includes('nosave')) throw notSupported('DEBUG RELOAD NOSAVE', 'the data file is read only at start-up');
  const { encodeContents, loadContents } = require('./contents') as typeof import('./contents');
  persistenceOf(server).save();
  loadContents(server, Buffer.concat(encodeContents([server])));
  return OK;
}
