import type { Config } from '../../kernel/config/definitions';
import type { NativeForm } from '../../kernel/value-types';
import type { Bytes } from '../../protocol/reply';
import { damaged } from '../../rdb/codes';
import { readStrings } from '../../rdb/collections';
import { FIRST_VERSION_WITH, TYPE, type Begin } from '../../rdb/format';
import type { Input } from '../../rdb/input';
import { packListpack, readListpack } from '../../rdb/listpack';
import type { Output } from '../../rdb/output';
import { packZiplist, readZiplist } from '../../rdb/ziplist';
import { List } from './list';

/** What a node of `TYPE.listOfListpacks` holds. */
const LIST_NODE = { element: 1, listpack: 2 } as const;
/** Redis's default size for a node of a list. */
const LIST_NODE_BYTES = 8192;

function readListNode(input: Input): Bytes[] {
  const kind = input.length();
  if (kind === LIST_NODE.element) return [input.string()];
  if (kind === LIST_NODE.listpack) return readListpack(input.blob());
  throw damaged('a list is malformed');
}

function readList(input: Input, readNode: (input: Input) => Bytes[], limits: Config): List {
  const list = new List();
  input.repeat(() => readNode(input).forEach((element) => list.push('right', element, limits)));
  return list;
}

function writeList(output: Output, list: List, begin: Begin, rdbVersion: number): void {
  const nodes: Bytes[][] = [];
  let room = 0;
  for (const element of list.slice()) {
    const size = element.length + 2;
    if (size > room) {
      nodes.push([]);
      room = LIST_NODE_BYTES;
    }
    nodes[nodes.length - 1].push(element);
    room -= size;
  }
  const hasListpacks = rdbVersion >= FIRST_VERSION_WITH.listpacks;
  begin(hasListpacks ? TYPE.listOfListpacks : TYPE.listOfZiplists);
  output.number(nodes.length);
  if (!hasListpacks) return nodes.forEach((node) => output.blob(packZiplist(node)));
  for (const node of nodes) {
    const isOversized = node[0].length > LIST_NODE_BYTES;
    output.number(isOversized ? LIST_NODE.element : LIST_NODE.listpack);
    if (isOversized) output.string(node[0]);
    else output.blob(packListpack(node));
  }
}

export const listRdb: NativeForm<List> = {
  layouts: {
    [TYPE.list]: (input, limits) => List.from(readStrings(input), limits),
    [TYPE.listZiplist]: (input, limits) => List.from(readZiplist(input.blob()), limits),
    [TYPE.listOfZiplists]: (input, limits) => readList(input, () => readZiplist(input.blob()), limits),
    [TYPE.listOfListpacks]: (input, limits) => readList(input, readListNode, limits),
  },
  write: writeList,
};
