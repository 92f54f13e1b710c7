import type { Bytes } from '../../../protocol/reply';

const { min } = Math;

/** One row of Wagner and Fischer's table: the edits between each beginning of `word` and a text read so far. */
export const firstRow = (word: string): number[] => Array.from({ length: word.length + 1 }, (_, i) => i);

export function nextRow(word: string, row: readonly number[], code: number): number[] {
  const next = [row[0] + 1];
  for (let i = 0; i < word.length; i++) {
    next.push(min(row[i] + (word.charCodeAt(i) === code ? 0 : 1), row[i + 1] + 1, next[i] + 1));
  }
  return next;
}

/** Tests texts, in lower case, for being within some edits of a word. It reuses the beginnings of sorted texts. */
export function withinEdits(word: string, edits: number): (text: string) => boolean {
  const rows = [firstRow(word)];
  let previous = '';
  return (text) => {
    if (Math.abs(text.length - word.length) > edits) return false;
    let at = 0;
    while (at < rows.length - 1 && text[at] === previous[at]) at++;
    rows.length = at + 1;
    previous = text;
    for (; at < text.length; at++) {
      if (!rows[at].some((distance) => distance <= edits)) return false;
      rows.push(nextRow(word, rows[at], text[at].toLowerCase().charCodeAt(0)));
    }
    // Redis also takes a text that was close before its last letter, and could still become so.
    const wasClose = at > 0 && rows[at - 1][word.length] <= edits && rows[at].some((distance) => distance <= edits);
    return wasClose || rows[at][word.length] <= edits;
  };
}

/** `*` stands for any characters and `?` for one. */
export function matchesWildcards(pattern: Bytes, text: Bytes): boolean {
  let [inPattern, star, starredTo] = [0, -1, 0];
  for (let at = 0; at < text.length;) {
    if (pattern[inPattern] === '*') {
      star = inPattern++;
      starredTo = at;
    } else if (pattern[inPattern] === '?' || pattern[inPattern] === text[at]) {
      inPattern++;
      at++;
    } else if (star < 0) {
      return false;
    } else {
      inPattern = star + 1;
      at = ++starredTo;
    }
  }
  while (pattern[inPattern] === '*') inPattern++;
  return inPattern === pattern.length;
}
