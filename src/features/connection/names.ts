import type { Client } from '../../kernel/client';
import { cString, keyword } from '../../kernel/commands/arguments';
import { error } from '../../kernel/commands/errors';
import { OK, type Bytes, type Reply } from '../../protocol/reply';
import { labelsOf } from './labels';

/** A name must not break the format of CLIENT LIST. */
export function checkName(name: Bytes, subject = 'Client names'): Bytes {
  if (/[^!-~]/.test(name)) throw error(`${subject} cannot contain spaces, newlines or special characters.`);
  return name;
}

export function setName(client: Client, args: Bytes[]): Reply {
  client.name = checkName(args[2]);
  return OK;
}

export function setInfo(client: Client, [, , attribute, value]: Bytes[]): Reply {
  const word = keyword(attribute);
  if (word !== 'lib-name' && word !== 'lib-ver') throw error(`Unrecognized option '${cString(attribute)}'`);
  labelsOf(client)[word === 'lib-name' ? 'libraryName' : 'libraryVersion'] = checkName(value, cString(attribute));
  return OK;
}
