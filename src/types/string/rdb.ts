import { ByteBuffer, type StringValue } from '../../data/byte-buffer';
import type { NativeForm } from '../../kernel/value-types';
import { MAX_BYTES_LENGTH } from '../../protocol/bytes';
import { PREFIX } from '../../rdb/codes';
import { TYPE } from '../../rdb/format';
import type { Input } from '../../rdb/input';

const SHORT_STRING_LENGTH = 64;

/** A bitmap of the greatest size is a little too long for a JavaScript string. */
function readString(input: Input): StringValue {
  if (input.peek() !== PREFIX.length32 && input.peek() !== PREFIX.lzf) return input.string();
  const blob = input.blob();
  return blob.length > MAX_BYTES_LENGTH ? ByteBuffer.from(blob) : blob.toString('latin1');
}

export const stringRdb: NativeForm<StringValue> = {
  layouts: {
    [TYPE.string]: readString,
  },
  write(output, value, begin) {
    begin(TYPE.string);
    if (typeof value === 'string' || value.length < SHORT_STRING_LENGTH) output.string(value.toString());
    else output.blob(value.view());
  },
};
