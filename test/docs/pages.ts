import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/run';

export const PAGES = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)];

const BLOCK = /(?:<!-- from: (\S+) -->\s+)?^```(\w*)\n([^]*?)^```$/gm;

export const read = (path: string) => readFileSync(join(ROOT, path), 'utf8').replaceAll('\r\n', '\n');

export const proseOf = (page: string) => read(page).replace(BLOCK, '');

/** A block's `source` is the file that a `<!-- from: path -->` above it names. */
export function blocksOf(page: string) {
  const text = read(page);
  return [...text.matchAll(BLOCK)].map(({ 1: source, 2: language, 3: code, index }) => ({
    source,
    language,
    code,
    line: text.slice(0, index).split('\n').length,
  }));
}
