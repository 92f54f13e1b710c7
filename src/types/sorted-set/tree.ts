import type { Bytes } from '../../protocol/reply';

const MAX_WIDTH = 64;
const MIN_WIDTH = MAX_WIDTH / 4;
/** Growing in place reserves room for sixteen more, which would be most of a small set's memory. */
const MAX_EXACT_WIDTH = 8;

export type Entry = readonly [member: Bytes, score: number];

export type Visitor = (member: Bytes, score: number) => void;

/** Holds for a leading run of the entries, and for none after it. */
export type Prefix = (member: Bytes, score: number) => boolean;

/** A leaf lists entries. A branch lists the first entry of each child, so both are searched alike. */
class TreeNode {
  constructor(
    public members: Bytes[],
    public scores: number[],
    public children: TreeNode[] | null,
    public size: number,
  ) {}
}

function insertAt<T>(items: T[], index: number, item: T): void {
  for (let i = items.length; i > index; i--) items[i] = items[i - 1];
  items[index] = item;
}

function removeBetween<T>(items: T[], start: number, end: number): void {
  const gap = end - start;
  for (let i = end; i < items.length; i++) items[i - gap] = items[i];
  for (let i = 0; i < gap; i++) items.pop();
}

/** Twins of the two above: code that meets arrays of both kinds makes V8 box every score. */
function insertScore(scores: number[], index: number, score: number): void {
  for (let i = scores.length; i > index; i--) scores[i] = scores[i - 1];
  scores[index] = score;
}

function removeSlots(node: TreeNode, start: number, end: number): void {
  const { scores } = node;
  const gap = end - start;
  for (let i = end; i < scores.length; i++) scores[i - gap] = scores[i];
  for (let i = 0; i < gap; i++) scores.pop();
  removeBetween(node.members, start, end);
  if (node.children) removeBetween(node.children, start, end);
}

/** How many of the node's slots come at or before this entry. */
function slotsThrough({ members, scores }: TreeNode, member: Bytes, score: number): number {
  let low = 0;
  let high = scores.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (scores[middle] < score || (scores[middle] === score && members[middle] <= member)) low = middle + 1;
    else high = middle;
  }
  return low;
}

function slotsWhile({ members, scores }: TreeNode, holds: Prefix): number {
  let low = 0;
  let high = scores.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(members[middle], scores[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

function sizeOf(nodes: TreeNode[], count: number): number {
  let size = 0;
  for (let i = 0; i < count; i++) size += nodes[i].size;
  return size;
}

function copyFirstEntry(branch: TreeNode, slot: number, child: TreeNode): void {
  branch.members[slot] = child.members[0];
  branch.scores[slot] = child.scores[0];
}

/** Halves the child in this slot if it is too wide. */
function splitIfWide(branch: TreeNode, children: TreeNode[], slot: number): void {
  const left = children[slot];
  if (left.scores.length <= MAX_WIDTH) return;
  const half = left.scores.length >> 1;
  const right = new TreeNode(left.members.slice(half), left.scores.slice(half), left.children?.slice(half) ?? null, 0);
  right.size = right.children ? sizeOf(right.children, right.children.length) : right.scores.length;
  // Fresh copies give back the spare capacity that growing left behind.
  left.members = left.members.slice(0, half);
  left.scores = left.scores.slice(0, half);
  left.children &&= left.children.slice(0, half);
  left.size -= right.size;
  insertAt(children, slot + 1, right);
  insertAt(branch.members, slot + 1, right.members[0]);
  insertScore(branch.scores, slot + 1, right.scores[0]);
}

/** Joins the child in this slot with a neighbour if it is too narrow. */
function joinIfNarrow(branch: TreeNode, children: TreeNode[], slot: number): void {
  if (slot >= children.length || children.length < 2 || children[slot].scores.length >= MIN_WIDTH) return;
  const leftSlot = slot > 0 ? slot - 1 : 0;
  const left = children[leftSlot];
  const right = children[leftSlot + 1];
  left.members = left.members.concat(right.members);
  left.scores = left.scores.concat(right.scores);
  if (left.children && right.children) left.children = left.children.concat(right.children);
  left.size += right.size;
  removeSlots(branch, leftSlot + 1, leftSlot + 2);
  splitIfWide(branch, children, leftSlot);
}

function insertInLeaf(leaf: TreeNode, position: number, member: Bytes, score: number): void {
  if (leaf.size < MAX_EXACT_WIDTH) {
    leaf.members = leaf.members.toSpliced(position, 0, member);
    leaf.scores = leaf.scores.toSpliced(position, 0, score);
  } else {
    insertAt(leaf.members, position, member);
    insertScore(leaf.scores, position, score);
  }
}

function insert(node: TreeNode, member: Bytes, score: number): void {
  const position = slotsThrough(node, member, score);
  const { children } = node;
  node.size++;
  if (!children) return insertInLeaf(node, position, member, score);
  const slot = position > 0 ? position - 1 : 0;
  insert(children[slot], member, score);
  if (position === 0) copyFirstEntry(node, 0, children[0]);
  splitIfWide(node, children, slot);
}

/** The ranks are the node's own, and the range is not empty. */
function removeRange(node: TreeNode, start: number, end: number): void {
  const { children } = node;
  node.size -= end - start;
  if (!children) return removeSlots(node, start, end);
  let first = 0;
  let offset = 0;
  while (offset + children[first].size <= start) offset += children[first++].size;
  for (let slot = first; offset < end;) {
    const child = children[slot];
    const { size } = child;
    const from = start > offset ? start - offset : 0;
    const to = end < offset + size ? end - offset : size;
    if (to - from === size) removeSlots(node, slot, slot + 1);
    else {
      removeRange(child, from, to);
      copyFirstEntry(node, slot++, child);
    }
    offset += size;
  }
  joinIfNarrow(node, children, first + 1);
  joinIfNarrow(node, children, first);
}

function visitForward(node: TreeNode, start: number, end: number, visit: Visitor): void {
  const { members, scores, children, size } = node;
  if (!children) {
    for (let i = start > 0 ? start : 0; i < end && i < size; i++) visit(members[i], scores[i]);
    return;
  }
  for (let slot = 0, offset = 0; offset < end && offset < size; offset += children[slot++].size) {
    if (offset + children[slot].size > start) visitForward(children[slot], start - offset, end - offset, visit);
  }
}

function visitBackward(node: TreeNode, start: number, end: number, visit: Visitor): void {
  const { members, scores, children, size } = node;
  if (!children) {
    for (let i = (end < size ? end : size) - 1; i >= start && i >= 0; i--) visit(members[i], scores[i]);
    return;
  }
  for (let slot = children.length - 1, offset = size; offset > start && slot >= 0; slot--) {
    offset -= children[slot].size;
    if (offset < end) visitBackward(children[slot], start - offset, end - offset, visit);
  }
}

function cloneNode({ members, scores, children, size }: TreeNode): TreeNode {
  return new TreeNode(members.slice(), scores.slice(), children && children.map(cloneNode), size);
}

function inGroups<T>(items: readonly T[], toNode: (group: T[]) => TreeNode): TreeNode[] {
  const nodes: TreeNode[] = [];
  for (let i = 0; i < items.length; i += MAX_WIDTH) nodes.push(toNode(items.slice(i, i + MAX_WIDTH)));
  return nodes;
}

function leafOf(entries: Entry[]): TreeNode {
  const leaf = new TreeNode([], [], null, entries.length);
  for (const [member, score] of entries) {
    leaf.members.push(member);
    leaf.scores.push(score);
  }
  return leaf;
}

function branchOf(children: TreeNode[]): TreeNode {
  const branch = new TreeNode([], [], children, sizeOf(children, children.length));
  children.forEach((child, slot) => copyFirstEntry(branch, slot, child));
  return branch;
}

/** Entries in order of score and then member: a B+ tree whose nodes know their sizes, so ranks cost O(log n). */
export class RankTree {
  private root = leafOf([]);

  /** In O(n), from entries that are in order. */
  static from(entries: readonly Entry[]): RankTree {
    const tree = new RankTree();
    let level = inGroups(entries, leafOf);
    while (level.length > 1) level = inGroups(level, branchOf);
    if (level.length > 0) tree.root = level[0];
    return tree;
  }

  insert(member: Bytes, score: number): void {
    const { root } = this;
    insert(root, member, score);
    if (root.scores.length <= MAX_WIDTH) return;
    const children = [root];
    this.root = new TreeNode([root.members[0]], [root.scores[0]], children, root.size);
    splitIfWide(this.root, children, 0);
  }

  /** The entry must be present. */
  rankOf(member: Bytes, score: number): number {
    let rank = 0;
    for (let node = this.root; ;) {
      const slot = slotsThrough(node, member, score) - 1;
      if (!node.children) return rank + slot;
      rank += sizeOf(node.children, slot);
      node = node.children[slot];
    }
  }

  countWhile(holds: Prefix): number {
    let count = 0;
    for (let node = this.root; ;) {
      const slots = slotsWhile(node, holds);
      if (!node.children || slots === 0) return count + slots;
      count += sizeOf(node.children, slots - 1);
      node = node.children[slots - 1];
    }
  }

  /** Ranks from `start` up to but excluding `end`, here and below. */
  removeRange(start: number, end: number): void {
    if (start >= end) return;
    if (end - start === this.root.size) this.root = leafOf([]);
    else removeRange(this.root, start, end);
    while (this.root.children?.length === 1) this.root = this.root.children[0];
  }

  visitRange(start: number, end: number, visit: Visitor, reverse: boolean): void {
    (reverse ? visitBackward : visitForward)(this.root, start, end, visit);
  }

  clone(): RankTree {
    const copy = new RankTree();
    copy.root = cloneNode(this.root);
    return copy;
  }
}
