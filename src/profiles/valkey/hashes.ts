// Valkey 9's hash, whose fields can expire only in a hash table, and which has its own layout for them.
import { INT64_MAX } from '../../data/integer';
import type { Module } from '../../kernel/module';
import type { NativeForm, ValueType } from '../../kernel/value-types';
import { TYPE } from '../../rdb/format';
import { hashes } from '../../types/hash';
import { expireFields } from '../../types/hash/expiry';
import type { Hash } from '../../types/hash/hash';
import { plainHash } from '../../types/hash/plain';
import { hashRdb, NO_VALKEY_EXPIRY, readValkeyHash } from '../../types/hash/rdb';
import { fieldCommands } from './hash-commands';

function asValkeyHolds(hash: Hash): Hash {
  if (hash.expiries) hash.isCompact = false;
  return hash;
}

const layouts: NativeForm<Hash>['layouts'] = {
  ...hashRdb.layouts,
  [TYPE.valkeyExpiringHash]: (input, limits) => readValkeyHash(input, limits, INT64_MAX),
};

const type: ValueType<Hash> = {
  name: 'hash',
  rdb: {
    layouts: Object.fromEntries(
      Object.entries(layouts).map(([layout, read]) => [layout, (input, limits) => asValkeyHolds(read(input, limits))]),
    ),
    write(output, hash, begin, rdbVersion) {
      if (!hash.expiries?.size) return hashRdb.write(output, hash, begin, rdbVersion);
      begin(TYPE.valkeyExpiringHash);
      output.number(hash.size);
      hash.forEach((value, field) => {
        output.string(field);
        output.string(value);
        output.signed(hash.expiryOf(field) ?? NO_VALKEY_EXPIRY, 8);
      });
    },
  },
  plain: { ...plainHash, from: (...given) => asValkeyHolds(plainHash.from(...given)) },
  expireElements: expireFields,
};

export const valkeyHashes: Module = {
  ...hashes,
  commands: [...(hashes.commands ?? []), ...fieldCommands],
  types: [type],
};
