import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createApp } from '../link/app';
import { ROOT, succeed } from '../support/run';
import { blocksOf, PAGES, proseOf, read } from './pages';

const squeezed = (text: string) => text.replace(/\s+/g, ' ').trim();
const afterDiff = (code: string) => code.replace(/^-.*\n|^\+/gm, '');

/** As GitHub makes them. */
const anchorsOf = (page: string) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

describe.each([...PAGES, 'CHANGELOG.md'])('%s', (page) => {
  for (const { source, language, code, line } of blocksOf(page)) {
    if (source) {
      test(`line ${line} is made of excerpts of ${source}, in order`, () => {
        let rest = squeezed(read(source));
        for (const excerpt of (language === 'diff' ? afterDiff(code) : code).split('\n\n').map(squeezed)) {
          expect(rest).toContain(excerpt);
          rest = rest.slice(rest.indexOf(excerpt) + excerpt.length);
        }
      });
    } else if (code.includes("from 'vitest'")) {
      test.concurrent(`the test at line ${line} passes under register`, async (context) => {
        const config = `export default { test: { setupFiles: ['redis-double/register'] } };`;
        const { node } = await createApp(context, { 'vitest.config.mjs': config, 'page.test.mjs': code });
        expect(await node([join(ROOT, 'node_modules/vitest/vitest.mjs'), 'run'])).toMatch(/Tests +[1-9]\d* passed/);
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

  test('its links lead to headings', () => {
    const links = [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)#([^)]+)/g)];
    const broken = links.filter(
      ([, file, anchor]) => !anchorsOf(file ? join(dirname(page), file) : page).includes(anchor),
    );
    expect(broken.map(([link]) => link)).toEqual([]);
  });
});

test('REDIS_DOUBLE_LOG prints the lines that docs/controls.md shows', async () => {
  const blocks = blocksOf('docs/controls.md');
  const at = blocks.findIndex(({ language }) => language === 'text');
  const args = ['--input-type=module', '--eval', blocks[at - 1].code];
  expect((await succeed(process.execPath, args, { env: { REDIS_DOUBLE_LOG: '1' } })).output).toContain(blocks[at].code);
});

test('each setting in docs/setup.md is one that the packaged application runs under', () => {
  const files = ['jest.config.js', 'vitest.config.mjs', 'manual/__mocks__/ioredis.js'];
  const asProperties = (text: string) => text.replaceAll(' = ', ': ');
  const tested = asProperties(files.map((file) => read(`test/package/app/${file}`)).join(''));
  const settings = [...proseOf('docs/setup.md').matchAll(/`([\w.]+(?::| =) [^`]*redis-double[^`]*)`/g)];
  expect(settings).not.toEqual([]);
  for (const [, setting] of settings) expect(tested).toContain(asProperties(setting));
});
