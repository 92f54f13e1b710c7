import { AndMatcher, OptionalMatcher, OrMatcher, reasonsOf, WordMatcher, type Matcher } from './matchers';

const { abs, floor, min, sqrt } = Math;

/** Where a matcher's words are in the document that it stands on. Undefined if it does not match by words. */
function positionsOf(matcher: Matcher): number[] | undefined {
  if (matcher instanceof WordMatcher) return matcher.term?.positionsAt(matcher.place);
  const reasons = reasonsOf(matcher);
  const lists = reasons.map(positionsOf).filter((list) => list !== undefined);
  if (lists.length === 1) return lists[0];
  if (lists.length > 1) return lists.flat().sort((a, b) => a - b);
  // Redis takes a choice of tags or ranges, or a circle, for words that are nowhere.
  const isOfTags =
    !(matcher instanceof OptionalMatcher) &&
    reasons.some(
      (reason) =>
        reason instanceof WordMatcher ||
        reason.type === 'GEO' ||
        (reason.type === 'NUMERIC' && matcher instanceof OrMatcher),
    );
  return isOfTags ? [] : undefined;
}

const listsOf = (matchers: readonly Matcher[]): number[][] =>
  matchers.map(positionsOf).filter((list) => list !== undefined);

function occurInOrder(lists: number[][], slop: number): boolean {
  const places = lists.map(() => 0);
  for (const start of lists[0]) {
    let last = start;
    let i = 1;
    for (; i < lists.length; i++) {
      while (lists[i][places[i]] < last) places[i]++;
      if (places[i] === lists[i].length) return false;
      last = lists[i][places[i]];
      if (last - start - i > slop) break;
    }
    if (i === lists.length) return true;
  }
  return false;
}

function occurTogether(lists: number[][], slop: number): boolean {
  const places = lists.map(() => 0);
  for (;;) {
    let [lowest, first, last] = [0, Infinity, 0];
    for (let i = 0; i < lists.length; i++) {
      const position = lists[i][places[i]];
      if (position === undefined) return false;
      if (position < first) [lowest, first] = [i, position];
      if (position > last) last = position;
    }
    if (first !== last && last - first - (lists.length - 1) <= slop) return true;
    while (lists[lowest][places[lowest]] <= first) places[lowest]++;
  }
}

/** Whether the matchers' words have no more than `slop` others between them, in all. */
export function areNear(matchers: readonly Matcher[], slop: number, isInOrder: boolean): boolean {
  const lists = listsOf(matchers);
  if (lists.length < 2) return lists.length === 0 || (isInOrder && lists[0].length > 0);
  if (isInOrder) return occurInOrder(lists, slop);
  return lists.some(({ length }) => length === 0) ? lists.some(({ length }) => length > 0) : occurTogether(lists, slop);
}

function leastGap(a: number[], b: number[]): number {
  if (a.length === 0 || b.length === 0) return (a[0] ?? b[0] ?? -1) + 1;
  let gap = Infinity;
  for (let i = 0, j = 0; i < a.length && j < b.length && gap > 1; a[i] < b[j] ? i++ : j++) {
    gap = min(gap, abs(a[i] - b[j]));
  }
  return gap;
}

/** How far apart the parts of a query are in the document. The older scorers divide by it. */
export function spreadOf(root: Matcher): number {
  if (root instanceof OptionalMatcher) return root.children[0].id === root.id ? spreadOf(root.children[0]) : 1;
  const reasons = root instanceof AndMatcher || root instanceof OrMatcher ? reasonsOf(root) : [];
  if (reasons.length < 2) return 1;
  const lists = listsOf(reasons);
  const squares = lists.slice(1).reduce((sum, list, i) => sum + leastGap(lists[i], list) ** 2, 0);
  return squares > 0 ? floor(sqrt(squares)) : reasons.length - 1;
}
