import { BinaryHeap } from '../results/binary-heap';
import type { Term } from '../store/terms';
import type { Postings } from '../store/vocabulary';

/** The id of a matcher that has run out. It stays a small integer, which keeps the code quick. */
export const EXHAUSTED = 2 ** 30 - 1;

const NO_CHILDREN: readonly Matcher[] = [];

const NEVER_COUNTED = ['NOT', 'VECTOR', 'MISSING', 'ID-LIST'];

/**
 * Walks the documents that a part of a query matches, in the order of their ids. Once it stands on one, those of its
 * children that stand there too are the reason, which is what scoring and highlighting look at.
 */
export abstract class Matcher {
  id = 0;
  /** Those that may be a reason. */
  children = NO_CHILDREN;
  /** Its scorer works this out once. */
  rarity = NaN;

  constructor(
    /** As FT.PROFILE names it. */
    readonly type: string,
    /** About how many documents it matches. */
    readonly size: number,
    readonly weight = 1,
  ) {}

  /** Moves to its first match at or after an id that is beyond where it stands. */
  abstract seek(target: number): number;

  /** Moves to its next match. */
  next(): number {
    return this.seek(this.id + 1);
  }

  /** How often the document that it stands on has it. */
  get frequency(): number {
    return NEVER_COUNTED.includes(this.type) ? 0 : 1;
  }

  rewind(): void {
    this.id = 0;
    for (const child of this.children) child.rewind();
  }
}

/** Matches the ids in a sorted list. */
export class ListMatcher extends Matcher {
  place = 0;

  constructor(
    type: string,
    readonly ids: ArrayLike<number>,
    weight = 1,
    size = ids.length,
  ) {
    super(type, size, weight);
  }

  seek(target: number): number {
    const { ids } = this;
    const { length } = ids;
    let low = this.place;
    let high = low;
    // The steps double, since the target is usually near.
    for (let step = 1; high < length && ids[high] < target; step *= 2) {
      low = high + 1;
      high += step;
    }
    if (high > length) high = length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (ids[middle] < target) low = middle + 1;
      else high = middle;
    }
    this.place = low;
    return (this.id = low < length ? ids[low] : EXHAUSTED);
  }

  override rewind(): void {
    this.id = this.place = 0;
  }
}

/** Matches a word or a tag. */
export class WordMatcher extends ListMatcher {
  constructor(
    readonly postings: Postings,
    weight: number,
    /** Absent for a tag. */
    readonly term?: Term,
  ) {
    super(term ? 'TEXT' : 'TAG', postings.ids, weight);
  }

  override get frequency(): number {
    return this.term ? this.term.frequencyAt(this.place) : 1;
  }
}

/** Matches a word in some of the fields. */
export class FieldWordMatcher extends WordMatcher {
  constructor(
    term: Term,
    weight: number,
    /** Whether a set of fields has one that is looked in. */
    private readonly accepts: (fieldSet: number) => boolean,
  ) {
    super(term, weight, term);
  }

  override seek(target: number): number {
    const { accepts, term } = this;
    let id = super.seek(target);
    while (id !== EXHAUSTED && !accepts(term!.fieldSetAt(this.place))) id = super.seek(id + 1);
    return id;
  }
}

/** Matches a range that holds so much of its field that testing values as they come is quicker than listing them. */
export class DenseRangeMatcher extends ListMatcher {
  constructor(
    ids: readonly number[],
    private readonly holds: (entry: number) => boolean,
    size: number,
  ) {
    super('NUMERIC', ids, 1, size);
  }

  override seek(target: number): number {
    const { ids, holds } = this;
    super.seek(target);
    let { place } = this;
    while (place < ids.length && !holds(place)) place++;
    this.place = place;
    return (this.id = place < ids.length ? ids[place] : EXHAUSTED);
  }
}

export class AllMatcher extends Matcher {
  constructor(lastId: number, type = 'WILDCARD', weight = 1) {
    super(type, lastId, weight);
  }

  seek(target: number): number {
    return (this.id = target <= this.size ? target : EXHAUSTED);
  }
}

export class NotMatcher extends AllMatcher {
  constructor(
    readonly denied: Matcher,
    lastId: number,
    weight: number,
  ) {
    super(lastId, 'NOT', weight);
  }

  override seek(target: number): number {
    const { denied } = this;
    let id = target;
    while (id <= this.size && (denied.id < id ? denied.seek(id) : denied.id) === id) id++;
    return super.seek(id);
  }

  override rewind(): void {
    this.id = 0;
    this.denied.rewind();
  }
}

/** Matches everything. Its child only adds to the score. */
export class OptionalMatcher extends AllMatcher {
  constructor(child: Matcher, lastId: number, weight: number) {
    super(lastId, 'OPTIONAL', weight);
    this.children = [child];
  }

  override seek(target: number): number {
    const child = this.children[0];
    if (child.id < target) child.seek(target);
    else if (child instanceof AndMatcher && child.leftover === target) child.id = target;
    return super.seek(target);
  }

  override next(): number {
    if (this.children[0].id <= this.id) this.children[0].next();
    return super.seek(this.id + 1);
  }
}

const leastSize = (matchers: readonly Matcher[]): number =>
  matchers.reduce((least, { size }) => Math.min(least, size), EXHAUSTED);

export class AndMatcher extends Matcher {
  /** The document that it was trying when it ran out. Under `~`, Redis takes that for a match, with what it had found. */
  leftover = 0;
  private hasMet = false;

  constructor(
    /** The first leads. */
    children: readonly Matcher[],
    weight: number,
    /** A further test, once all the children stand on one document. */
    private readonly passes?: (children: readonly Matcher[]) => boolean,
  ) {
    super('INTERSECT', leastSize(children), weight);
    this.children = children;
  }

  seek(target: number): number {
    const { children, passes } = this;
    const { length } = children;
    let id = target;
    while (id !== EXHAUSTED) {
      const asked = id;
      for (let i = 0; i < length; i++) {
        const child = children[i];
        const found = child.id < id ? child.seek(id) : child.id;
        if (found === id) continue;
        if (found === EXHAUSTED && i > 0 && this.hasMet && child.type !== 'NOT') this.leftover = id;
        // A negation rules out one document at a time, which decides what the others are asked for.
        const isDenied = found !== EXHAUSTED && child.type === 'NOT';
        id = isDenied ? id + 1 : found;
        if (!isDenied) break;
      }
      if (id !== asked) continue;
      this.hasMet = true;
      if (!passes || passes(children)) break;
      id++;
    }
    return (this.id = id);
  }

  override next(): number {
    if (this.id > 0) return this.seek(this.id + 1);
    const leader = this.children[0];
    return this.seek(leader.type === 'NOT' ? leader.seek(1) : leader.next());
  }
}

/** Matches what a KNN search found, with its filter as the reason. */
export class NearestMatcher extends AndMatcher {
  constructor(found: Matcher, filter: Matcher) {
    super([found, filter], 1);
  }

  override next(): number {
    const [found, filter] = this.children;
    const id = found.next();
    while (filter.id < id && id !== EXHAUSTED) filter.next();
    return (this.id = id);
  }
}

/** Redis keeps more alternatives than this in a heap, whose order decides which of them is the first. */
const FEW_ALTERNATIVES = 20;

export class OrMatcher extends Matcher {
  /** Set where not all the children that stand here are a reason. In Redis that is so after a seek that overshoots. */
  soleReason?: Matcher = undefined;
  private soughtFor = 0;
  private heap?: BinaryHeap<Matcher> = undefined;

  constructor(
    children: readonly Matcher[],
    weight: number,
    /** What it stands for, as FT.PROFILE names it. */
    readonly origin = 'UNION',
    /** Whether only the first child that matches counts, as among the words that a prefix stands for. */
    private readonly takesFirst = false,
  ) {
    super(
      'UNION',
      children.reduce((sum, { size }) => sum + size, 0),
      weight,
    );
    this.children = children;
  }

  seek(target: number): number {
    const first = this.advance(target, false);
    this.soughtFor = target;
    if (first.id === target || this.heap) this.soleReason = this.takesFirst ? first : undefined;
    else this.soleReason = (first instanceof OrMatcher && first.soughtFor === target && first.soleReason) || first;
    return (this.id = first.id);
  }

  override next(): number {
    const first = this.advance(this.id + 1, true);
    this.soleReason = this.takesFirst ? first : undefined;
    return (this.id = first.id);
  }

  /** The children that may be a reason, in the order that they count in. */
  get candidates(): readonly Matcher[] {
    return this.heap?.tied() ?? this.children;
  }

  override rewind(): void {
    super.rewind();
    this.heap = undefined;
  }

  /** Gives the first of the children that then have the lowest id. */
  private advance(target: number, isStep: boolean): Matcher {
    const { children } = this;
    if (children.length > FEW_ALTERNATIVES) return this.advanceMany(target);
    let first = children[0];
    for (let i = 0; i < children.length; i++) {
      const child = children[i];
      if (child.id < target && isStep) child.next();
      else if (child.id < target) child.seek(target);
      if (child.id < first.id) first = child;
    }
    return first;
  }

  private advanceMany(target: number): Matcher {
    const heap = (this.heap ??= new BinaryHeap());
    if (this.id === 0) for (const child of this.children) heap.add(child, 0);
    while (heap.lowest < target) {
      const child = heap.top;
      const id = child.seek(target);
      if (id === EXHAUSTED) heap.takeTop();
      else heap.replaceTop(child, id);
      if (id === target && this.takesFirst) return child;
    }
    return heap.size > 0 ? heap.top : this.children[0];
  }
}

/** The children that are the reason why a matcher stands where it does. */
export function reasonsOf(matcher: Matcher): readonly Matcher[] {
  if (matcher instanceof OrMatcher && matcher.soleReason) return [matcher.soleReason];
  return (matcher instanceof OrMatcher ? matcher.candidates : matcher.children).filter(({ id }) => id === matcher.id);
}

/** The words and tags that are the reason. */
export function wordsOf(matcher: Matcher): WordMatcher[] {
  return matcher instanceof WordMatcher ? [matcher] : reasonsOf(matcher).flatMap(wordsOf);
}
