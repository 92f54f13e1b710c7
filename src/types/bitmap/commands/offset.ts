import type { Client } from '../../../kernel/client';
import { integer } from '../../../kernel/commands/arguments';
import { error } from '../../../kernel/commands/errors';
import type { Bytes } from '../../../protocol/reply';
import { byteIndexOf } from '../bits';

const BAD_OFFSET = 'bit offset is not an integer or out of range';

/** A bit's offset within the longest string allowed. Given a field's width, `#n` is the offset of the nth such field. */
export function bitOffset({ server }: Client, arg: Bytes, width?: number): number {
  const offset = width && arg[0] === '#' ? integer(arg.slice(1), BAD_OFFSET) * width : integer(arg, BAD_OFFSET);
  if (offset < 0 || byteIndexOf(offset) >= server.config['proto-max-bulk-len']) throw error(BAD_OFFSET);
  return offset;
}
