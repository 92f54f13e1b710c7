import type { Config } from '../../kernel/config/definitions';
import type { NativeForm } from '../../kernel/value-types';
import type { Bytes } from '../../protocol/reply';
import { readStrings, repeatedElement } from '../../rdb/collections';
import { TYPE, type Begin } from '../../rdb/format';
import { packListpack, readListpack } from '../../rdb/listpack';
import type { Output } from '../../rdb/output';
import { packIntset, readIntset } from './intset';
import { MemberSet } from './set';

function setOf(members: Bytes[], limits: Config, encoding: MemberSet['encoding'] = 'intset'): MemberSet {
  const set = new MemberSet();
  set.encoding = encoding;
  for (const member of members) if (!set.add(member, limits)) throw repeatedElement();
  return set;
}

function writeSet(output: Output, set: MemberSet, begin: Begin): void {
  const members = set.toArray();
  if (set.encoding === 'hashtable') {
    begin(TYPE.set);
    output.number(members.length);
    for (const member of members) output.string(member);
  } else {
    begin(set.encoding === 'intset' ? TYPE.intset : TYPE.setListpack);
    output.blob(set.encoding === 'intset' ? packIntset(members) : packListpack(members));
  }
}

export const setRdb: NativeForm<MemberSet> = {
  layouts: {
    [TYPE.set]: (input, limits) => setOf(readStrings(input), limits),
    [TYPE.intset]: (input, limits) => setOf(readIntset(input.blob()), limits),
    [TYPE.setListpack]: (input, limits) => setOf(readListpack(input.blob()), limits, 'listpack'),
  },
  write: writeSet,
};
