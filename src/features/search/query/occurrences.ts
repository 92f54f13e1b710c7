import type { Bytes } from '../../../protocol/reply';
import type { Postings, Vocabulary } from '../store/vocabulary';

/**
 * An entry for each place where it has the text. Redis meets them in the order of what comes up to that place or,
 * in a suffix trie, of what comes from there on. That decides which ones score, and which are over the limit.
 */
export function occurrences<T extends Postings>(
  vocabulary: Vocabulary<T>,
  text: Bytes,
  isAtEnd: boolean,
  usesTrie: boolean,
): T[] {
  const found: { entry: T; order: Bytes }[] = [];
  const firstLetter = text.replace(/^([^][\x80-\xbf]*)[^]*/, '$1');
  for (const entry of vocabulary.find('', (one) => (isAtEnd ? one.text.endsWith(text) : one.text.includes(text)))) {
    const whole = entry.text;
    for (
      let at = isAtEnd ? whole.length - text.length : whole.indexOf(text);
      at >= 0;
      at = whole.indexOf(text, at + 1)
    ) {
      found.push({ entry, order: usesTrie ? whole.slice(at) : whole.slice(0, at) + firstLetter });
    }
  }
  return found
    .sort((a, b) =>
      a.order !== b.order ? (a.order < b.order ? -1 : 1) : usesTrie ? a.entry.ids[0] - b.entry.ids[0] : 0,
    )
    .map(({ entry }) => entry);
}
