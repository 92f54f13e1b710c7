// A real server searches by walking the links that a file gives it, so a file needs links between near elements.
// Finding each element's nearest would take quadratic time. Random projection trees (Dasgupta and Freund, 2008; see
// NOTICE) find near ones: each tree halves the set again and again, and an element is linked to the nearest in its leaf.
import { Random } from '../../data/random';
import type { Element, Shape } from './vector-set';

const LEAF_SIZE = 40;
const LINKS_IN_LEAF = 3;
const TREES = 8;

/** For each element, the indexes of its neighbours. Every link goes both ways, and every element can be reached. */
export function linksOf(elements: readonly Element[], { quantization, dimensions, linkFactor }: Shape): number[][] {
  const links = elements.map((): number[] => []);
  const room = 2 * linkFactor;
  // The same set gives the same file.
  const random = new Random(1);
  const leaning = new Float64Array(elements.length);
  const measure = quantization.estimate ?? quantization.distance;
  const distance = (a: number, b: number): number =>
    measure(elements[a].embedding, elements[b].embedding, dimensions) || 0;

  function link(a: number, b: number): void {
    if (links[a].length >= room || links[b].length >= room || links[a].includes(b)) return;
    links[a].push(b);
    links[b].push(a);
  }

  function leavesOf(group: number[]): number[][] {
    if (group.length <= LEAF_SIZE) return [group];
    const [left, right] = random.distinct(2, group.length).map((at) => group[at]);
    for (const index of group) leaning[index] = distance(index, left) - distance(index, right);
    const sorted = group.toSorted((a, b) => leaning[a] - leaning[b]);
    return [...leavesOf(sorted.slice(0, group.length >> 1)), ...leavesOf(sorted.slice(group.length >> 1))];
  }

  function linkNearest(leaf: number[]): void {
    for (const index of leaf) {
      if (links[index].length >= room) continue;
      const others = leaf.filter((other) => other !== index && links[other].length < room);
      for (const other of others) leaning[other] = distance(index, other);
      for (let left = LINKS_IN_LEAF; left > 0 && others.length > 0; left--) {
        const nearest = others.reduce((a, b) => (leaning[b] < leaning[a] ? b : a));
        others.splice(others.indexOf(nearest), 1);
        link(index, nearest);
      }
    }
  }

  const all = elements.map((_, index) => index);
  for (let tree = 0; tree < TREES; tree++) {
    const leaves = leavesOf(all);
    // One path through all the leaves keeps the graph in one piece.
    if (tree === 0) leaves.flat().forEach((index, at, path) => at > 0 && link(path[at - 1], index));
    leaves.forEach(linkNearest);
  }
  return links;
}
