/** Writes the byte of a value's layout, and the key if there is one, which come before its contents. */
export type Begin = (layout: number) => void;

/** The byte that says how a value is laid out. */
export const TYPE = {
  string: 0,
  list: 1,
  set: 2,
  sortedSetOfText: 3,
  hash: 4,
  sortedSet: 5,
  module: 7,
  hashZipmap: 9,
  listZiplist: 10,
  intset: 11,
  sortedSetZiplist: 12,
  hashZiplist: 13,
  listOfZiplists: 14,
  stream1: 15,
  hashListpack: 16,
  sortedSetListpack: 17,
  listOfListpacks: 18,
  stream2: 19,
  setListpack: 20,
  stream3: 21,
  valkeyExpiringHash: 22,
  expiringHash: 24,
  expiringHashListpack: 25,
  stream4: 26,
  stream5: 27,
  array: 28,
} as const;

/** The flags of an entry in a stream's listpack. */
export const ENTRY_FLAG = { deleted: 1, sharesFieldNames: 2 } as const;

/** The versions of the format that brought listpacks in place of ziplists, and expiring fields. */
export const FIRST_VERSION_WITH = { listpacks: 10, expiringFields: 12 } as const;
