import { isUtf8 } from 'node:buffer';
import type { StringValue } from '../../data/byte-buffer';
import { isScalar, scalarToBytes, scalarToPlain } from '../../data/plain/text';
import type { Module } from '../../kernel/module';
import type { ValueType } from '../../kernel/value-types';
import { MAX_BYTES_LENGTH } from '../../protocol/bytes';
import { stringCommands } from './commands';
import { stringRdb } from './rdb';

function toPlain(value: StringValue): string | Buffer {
  if (typeof value === 'string') return scalarToPlain(value);
  const bytes = value.view();
  return bytes.length <= MAX_BYTES_LENGTH && isUtf8(bytes) ? bytes.toString() : Buffer.from(bytes);
}

const type: ValueType<StringValue> = {
  name: 'string',
  rdb: stringRdb,
  plain: { accepts: isScalar, from: scalarToBytes, to: toPlain },
};

export const strings: Module = { name: 'string', commands: stringCommands, types: [type] };
