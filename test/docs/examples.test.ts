import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ROOT, succeed } from '../support/run';
import { blocksOf, PAGES, proseOf, read } from './pages';

const squeezed = (text: string) => text.replace(/\s+/g, ' ').trim();
const afterDiff = (code: string) => code.replace(/^-.*\n|^\+/gm, '');

describe.each(PAGES)('%s', (page) => {
  for (const { source, language, code, line } of blocksOf(page)) {
    if (source) {
      test(`line ${line} is made of excerpts of ${source}, in order`, () => {
        let rest = squeezed(read(source));
        for (const excerpt of (language === 'diff' ? afterDiff(code) : code).split('\n\n').map(squeezed)) {
          expect(rest).toContain(excerpt);
          rest = rest.slice(rest.indexOf(excerpt) + excerpt.length);
        }
      });
    } else if (['js', 'ts'].includes(language)) {
      test.concurrent(`the program at line ${line} passes its assertions`, async () => {
        expect(code).toContain('assert');
        const type = /^import /m.test(code) ? 'module' : 'commonjs';
        await succeed(process.execPath, [`--input-type=${type}`, '--eval', code]);
      });
    }
  }

  test('its links lead to files', () => {
    const targets = [...proseOf(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => target);
    expect(targets.filter((target) => !existsSync(join(ROOT, dirname(page), target)))).toEqual([]);
  });
});

test('each setting in docs/setup.md is one that the packaged application runs under', () => {
  const files = ['jest.config.js', 'vitest.config.mjs', 'manual/__mocks__/ioredis.js'];
  const asProperties = (text: string) => text.replaceAll(' = ', ': ');
  const tested = asProperties(files.map((file) => read(`test/package/app/${file}`)).join(''));
  const settings = [...proseOf('docs/setup.md').matchAll(/`([\w.]+(?::| =) [^`]*redis-double[^`]*)`/g)];
  expect(settings).not.toEqual([]);
  for (const [, setting] of settings) expect(tested).toContain(asProperties(setting));
});
