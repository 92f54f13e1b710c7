import type { Bytes } from '../../../protocol/reply';
import { isSeparatorAt } from './words';

const { floor, max, min } = Math;

/** A summary's length is given in words, and measured at so many bytes each. */
const BYTES_PER_WORD = 6;
/** Hits that are more words apart than this are in different fragments. */
const MAX_GAP = 8;

type Tags = readonly [open: Bytes, close: Bytes];

interface Summary {
  readonly fragments: number;
  readonly length: number;
  readonly separator: Bytes;
}

/** What HIGHLIGHT and SUMMARIZE ask for. */
export interface Decoration {
  tags?: Tags;
  summary?: Summary;
}

/** A word of a text that the query matched. */
export interface Hit {
  /** In bytes. */
  readonly start: number;
  /** In words. */
  readonly position: number;
  /** The same for hits of the same word of the query. */
  readonly term: unknown;
  readonly score: number;
}

function endOf(text: Bytes, { start }: Hit): number {
  let end = start;
  while (end < text.length && !isSeparatorAt(text, end)) end++;
  return end;
}

function marked(text: Bytes, start: number, end: number, hits: readonly Hit[], [open, close]: Tags): Bytes {
  let result = '';
  let at = start;
  for (const hit of hits) {
    result += text.slice(at, hit.start) + open + text.slice(hit.start, (at = endOf(text, hit))) + close;
  }
  return result + text.slice(at, end);
}

const squeezed = (text: Bytes): Bytes => text.replace(/[\t-\r ]+/g, ' ');

/** The summary of a text without hits is its beginning. */
function beginningOf(text: Bytes, { fragments, length }: Summary): Bytes {
  let end = min(text.length, (fragments * length + 1) * BYTES_PER_WORD);
  while (end > 1 && !isSeparatorAt(text, end - 1) && squeezed(text[end - 1]) !== ' ') end--;
  return squeezed(text.slice(0, end)).replace(/ $/, '');
}

function bestFragments(hits: readonly Hit[], count: number): Hit[][] {
  const fragments: Hit[][] = [];
  hits.forEach((hit, i) => {
    if (i > 0 && hit.position - hits[i - 1].position <= MAX_GAP) fragments[fragments.length - 1].push(hit);
    else fragments.push([hit]);
  });
  const scoreOf = (fragment: Hit[]): number =>
    [...new Map(fragment.map(({ term, score }) => [term, score])).values()].reduce((sum, score) => sum + score);
  const scored = fragments.map((fragment) => ({ fragment, score: scoreOf(fragment) }));
  const best = scored.sort((a, b) => b.score - a.score).slice(0, count);
  return best.map(({ fragment }) => fragment).sort((a, b) => a[0].start - b[0].start);
}

function summarize(text: Bytes, hits: readonly Hit[], summary: Summary, tags: Tags): Bytes {
  const fragments = bestFragments(hits, summary.fragments);
  const lastOf = (fragment: Hit[]): Hit => fragment[fragment.length - 1];
  const pieces = fragments.map((fragment, i) => {
    const [first, last] = [fragment[0].start, endOf(text, lastOf(fragment))];
    const spareWords = summary.length - (lastOf(fragment).position - fragment[0].position + 1 - fragment.length);
    if (spareWords <= 0) return marked(text, first, last, fragment, tags);
    const reach = floor(spareWords / 2) * BYTES_PER_WORD;
    // Each side is cut back to whole words.
    let start = max(first - reach, i > 0 ? endOf(text, lastOf(fragments[i - 1])) : 0);
    while (start < first && !isSeparatorAt(text, start)) start++;
    while (start < first && isSeparatorAt(text, start)) start++;
    let end = min(last + reach, fragments[i + 1]?.[0].start ?? text.length - 1);
    while (end > last && !isSeparatorAt(text, end)) end--;
    while (end > last && isSeparatorAt(text, end)) end--;
    return marked(text, start, end + 1, fragment, tags);
  });
  return pieces.map((piece) => squeezed(piece) + summary.separator).join('');
}

export function applyDecoration(text: Bytes, hits: readonly Hit[], { tags, summary }: Decoration): Bytes {
  if (hits.length === 0) return summary && !tags ? beginningOf(text, summary) : text;
  const marks = tags ?? ['', ''];
  return summary ? summarize(text, hits, summary, marks) : marked(text, 0, text.length, hits, marks);
}
