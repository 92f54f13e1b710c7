import { Best } from '../../data/best';
import type { Embedding } from './quantization';
import type { Element, VectorSet } from './vector-set';

export interface Neighbour {
  readonly element: Element;
  readonly distance: number;
}

export interface Search {
  readonly count: number;
  readonly maxDistance?: number;
  readonly accepts?: (element: Element) => boolean;
  /** Among equals. A real search meets the newest first, and one with TRUTH the oldest. */
  readonly prefersOldest?: boolean;
}

/** The nearest elements, nearest first. */
export function nearest(set: VectorSet, query: Embedding, search: Search): Neighbour[] {
  const { count, accepts, prefersOldest } = search;
  const { elements } = set;
  const { quantization, dimensions } = set.shape;
  const age = prefersOldest ? 1 : -1;
  const inOrder = (a: Neighbour, b: Neighbour): number =>
    rank(a.distance) - rank(b.distance) || age * (a.element.id - b.element.id);
  const best = new Best(count, inOrder);
  const floors = quantization.floors(query, set.embeddings, dimensions);
  let limit = search.maxDistance ?? Infinity;
  for (let slot = 0; slot < floors.length; slot++) {
    if (floors[slot] > limit) continue;
    const element = elements.valueAt(slot);
    const distance = quantization.distance(query, element.embedding, dimensions);
    if (distance > limit || (accepts && !accepts(element))) continue;
    if (best.offer({ element, distance }) && best.cutoff) limit = Math.min(limit, rank(best.cutoff.distance));
  }
  return best.inOrder();
}

/** A vector with an infinite component is at no distance that compares, and comes last. */
const rank = (distance: number): number => (distance === distance ? distance : Number.MAX_VALUE);

/** From 1 for the same direction to 0 for the opposite. */
export const scoreOf = ({ distance }: Neighbour): number => 1 - distance / 2;
