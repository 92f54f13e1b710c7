import { Dict } from '../../data/dict';
import { MAX_PACKED_SIZE, pack, unpack, type Packed } from '../../data/packed';
import type { StoredValue } from '../../data/value';
import type { Bytes } from '../../protocol/reply';
import { Entry, RankTree, type Prefix, type Visitor } from './tree';

export interface SortedSetLimits {
  readonly 'zset-max-listpack-entries': number;
  readonly 'zset-max-listpack-value': number;
  /** Set by Redis 6.2's profile, whose compact form keeps the sign of a zero. */
  readonly 'zset-keeps-negative-zero'?: boolean;
}

export type { Entry };

export const compareEntries = (a: Entry, b: Entry): number => (a[1] < b[1] || (a[1] === b[1] && a[0] < b[0]) ? -1 : 1);

const BYTES_PER_ENTRY = { listpack: 6, skiplist: 80 };
const BYTES_WHEN_EMPTY = { listpack: 24, skiplist: 720 };

/** Members with scores. Ranks count from 0 at the lowest score, and a range of ranks excludes its end. */
export class SortedSet implements StoredValue {
  /** What Redis would use. It shows in OBJECT ENCODING and in a few replies, but does not change how we store. */
  encoding: 'listpack' | 'skiplist' = 'listpack';

  private contents: Dict<number> | Packed = new Dict();
  /** Absent until an order is wanted, and while the set is packed. */
  private knownTree?: RankTree = undefined;

  /** Of two entries for one member, the later counts. */
  static from(entries: Iterable<Entry>, limits: SortedSetLimits): SortedSet {
    const zset = new SortedSet();
    const all = [...entries];
    zset.expectSize(all.length, limits);
    if (all.some(([member]) => member.length > limits['zset-max-listpack-value'])) zset.encoding = 'skiplist';
    for (const [member, score] of all) zset.scores.set(member, zset.asStored(score, limits));
    return zset;
  }

  get type(): string {
    return 'zset';
  }

  get size(): number {
    return this.scores.size;
  }

  get isEmpty(): boolean {
    return this.scores.size === 0;
  }

  /** The scores by member, for random picks and scans. */
  get lookup(): Pick<Dict<number>, 'size' | 'keyAt' | 'valueAt' | 'scan'> {
    return this.scores;
  }

  score(member: Bytes): number | undefined {
    return this.scores.get(member);
  }

  /** Adds the member or moves it, and returns whether it is new. */
  set(member: Bytes, score: number, limits: SortedSetLimits): boolean {
    const { scores, tree } = this;
    const previous = scores.get(member);
    if (previous === score) return false;
    if (previous !== undefined) this.unlink(member, previous);
    else if (member.length > limits['zset-max-listpack-value']) this.encoding = 'skiplist';
    else this.expectSize(scores.size + 1, limits);
    const stored = this.asStored(score, limits);
    tree.insert(member, stored);
    return scores.set(member, stored);
  }

  /** Redis leaves the listpack as soon as it hears of too many members, even if they turn out to be repeats. */
  expectSize(size: number, limits: SortedSetLimits): void {
    if (size > limits['zset-max-listpack-entries']) this.encoding = 'skiplist';
  }

  delete(member: Bytes): boolean {
    const score = this.scores.get(member);
    if (score === undefined) return false;
    this.unlink(member, score);
    return this.scores.delete(member);
  }

  rank(member: Bytes): number | undefined {
    const score = this.scores.get(member);
    return score === undefined ? undefined : this.tree.rankOf(member, score);
  }

  /** The length of the leading run for which `holds` is true, in O(log n). */
  countWhile(holds: Prefix): number {
    return this.tree.countWhile(holds);
  }

  /** Visits every member, lowest score first. */
  forEach(visit: Visitor): void {
    this.visitRange(0, this.size, visit);
  }

  members(start = 0, end = this.size): Bytes[] {
    const members: Bytes[] = [];
    this.visitRange(start, end, (member) => members.push(member));
    return members;
  }

  visitRange(start: number, end: number, visit: Visitor, reverse = false): void {
    this.tree.visitRange(start, end, visit, reverse);
  }

  deleteRange(start: number, end: number): void {
    this.visitRange(start, end, (member) => this.scores.delete(member));
    this.tree.removeRange(start, end);
  }

  clone(): SortedSet {
    const copy = new SortedSet();
    copy.encoding = this.encoding;
    copy.contents = typeof this.contents === 'string' ? this.contents : this.contents.clone();
    copy.knownTree = this.knownTree?.clone();
    return copy;
  }

  pack(): void {
    const { contents } = this;
    if (typeof contents === 'string' || this.encoding !== 'listpack' || contents.size > MAX_PACKED_SIZE) return;
    const elements: Bytes[] = [];
    contents.forEach((score, member) => elements.push(member, Object.is(score, -0) ? '-0' : String(score)));
    this.contents = pack(elements) ?? contents;
    this.knownTree = undefined;
  }

  memoryUsage(): number {
    const { encoding } = this;
    return BYTES_WHEN_EMPTY[encoding] + this.scores.weigh((_, member) => BYTES_PER_ENTRY[encoding] + member.length);
  }

  private get scores(): Dict<number> {
    if (typeof this.contents !== 'string') return this.contents;
    const scores = new Dict<number>();
    const elements = unpack(this.contents);
    for (let i = 0; i < elements.length; i += 2) scores.set(elements[i], Number(elements[i + 1]));
    return (this.contents = scores);
  }

  private get tree(): RankTree {
    return (this.knownTree ??= RankTree.from(
      this.scores.map((score, member): Entry => [member, score]).sort(compareEntries),
    ));
  }

  /** A listpack keeps whole scores as integers, which have no negative zero. */
  private asStored(score: number, limits: SortedSetLimits): number {
    return score === 0 && this.encoding === 'listpack' && !limits['zset-keeps-negative-zero'] ? 0 : score;
  }

  private unlink(member: Bytes, score: number): void {
    const rank = this.tree.rankOf(member, score);
    this.tree.removeRange(rank, rank + 1);
  }
}
