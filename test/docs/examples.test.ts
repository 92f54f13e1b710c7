import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';

const ROOT = join(__dirname, '../..');
const PAGES = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)];
const BLOCK = /(?:<!-- from: (\S+) -->\s+)?^```(\w*)\n([^]*?)^```$/gm;

const read = (path: string) => readFileSync(join(ROOT, path), 'utf8').replaceAll('\r\n', '\n');
const squeezed = (text: string) => text.replace(/\s+/g, ' ').trim();

function run(code: string) {
  const type = /^import /m.test(code) ? 'module' : 'commonjs';
  return promisify(execFile)(process.execPath, [`--input-type=${type}`, '--eval', code], {
    cwd: ROOT,
    timeout: 50_000,
  });
}

describe.each(PAGES)('%s', (page) => {
  const text = read(page);
  for (const { 1: source, 2: language, 3: code, index } of text.matchAll(BLOCK)) {
    const line = text.slice(0, index).split('\n').length;
    if (source) {
      test(`line ${line} is an excerpt of ${source}`, () => expect(squeezed(read(source))).toContain(squeezed(code)));
    } else if (['js', 'ts'].includes(language)) {
      test.concurrent(`the program at line ${line} passes its assertions`, async () => {
        expect(code).toContain('assert');
        await run(code);
      });
    }
  }

  test('its links lead to files', () => {
    const targets = [...text.replace(BLOCK, '').matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => target);
    expect(targets.filter((target) => !existsSync(join(ROOT, dirname(page), target)))).toEqual([]);
  });
});
