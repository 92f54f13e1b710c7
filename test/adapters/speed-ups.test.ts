// A rewrite that finds no text does nothing, so only this shows when a new version of a client has outgrown one.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { inspect } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadClientFile } from '../../adapters/client';
import { SPEED_UPS, speedUp } from '../../adapters/hooks/speed-ups';

const named = (prefix: string, except: string[] = []) =>
  Object.keys(SPEED_UPS).filter((name) => name.startsWith(prefix) && !except.includes(name));

const MEANT_FOR = {
  ioredis4: [
    'ioredisMethods',
    'ioredisPipelineLength',
    'ioredisFlags',
    'ioredisLazyInIndex',
    'ioredisLazyInScript',
    'ioredisLazySentinel',
  ],
  ioredis5: named('ioredis'),
  ioredis: named('ioredis', ['ioredisVersion']),
  iovalkey: named('ioredis', ['ioredisVersion']),
  redis3: [],
  redis4: ['redis4Methods'],
  redis5: named('redis5'),
  redis: [...named('redis5'), ...named('redis6')],
};

const LIBRARIES: Record<string, string[]> = {
  redis4: ['@redis/client'],
  redis5: ['@redis/client'],
  redis: ['@redis/client', '@redis/search'],
};

function filesOf(client: string): string[] {
  const main = createRequire(import.meta.filename).resolve(client);
  return (LIBRARIES[client]?.map((name) => createRequire(main).resolve(name)) ?? [main]).flatMap((entry) => {
    const files = readdirSync(dirname(entry), { recursive: true, encoding: 'utf8' });
    return files.filter((file) => file.endsWith('.js')).map((file) => join(dirname(entry), file));
  });
}

test.each(Object.entries(MEANT_FOR))('%s gets its rewrites, and keeps its line numbers', (client, expected) => {
  const applied = filesOf(client).flatMap((path) => {
    const source = readFileSync(path, 'utf8');
    const rewritten = speedUp(path, source);
    if (rewritten === source) return [];
    expect(rewritten.split('\n')).toHaveLength(source.split('\n').length);
    return Object.entries(SPEED_UPS)
      .filter(([, { file, slow }]) => file === basename(path).toLowerCase() && source.replace(slow, '') !== source)
      .map(([name]) => name);
  });
  expect(new Set(applied)).toEqual(new Set(expected));
});

test('a version that was not checked keeps all of its own logic', ({ onTestFinished }) => {
  const folder = mkdtempSync(join(tmpdir(), 'speed-ups-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = createRequire(import.meta.filename).resolve('@redis/search/dist/lib/commands/SEARCH.js');
  const source = readFileSync(file, 'utf8');
  const rewritten = ['6.4.9', '6.99.0'].filter((version) => {
    const root = join(folder, version, 'node_modules/@redis/search');
    mkdirSync(root, { recursive: true });
    writeFileSync(join(root, 'package.json'), JSON.stringify({ name: '@redis/search', version }));
    return speedUp(join(root, 'SEARCH.js'), source) !== source;
  });
  expect(rewritten).toEqual(['6.4.9']);
});

test('every rewrite is meant for some version', () => {
  expect(new Set(Object.values(MEANT_FOR).flat())).toEqual(new Set(Object.keys(SPEED_UPS)));
});

test('node-redis reads a search’s reply as it did before its rewrites', () => {
  const file = createRequire(import.meta.filename).resolve('@redis/search/dist/lib/commands/reply-transformers.js');
  const [quick, plain] = [loadClientFile(file), createRequire(file)(file)] as any[];
  const search = file.replace('reply-transformers', 'SEARCH');
  const transformers = new Map([
    [quick, loadClientFile(search)],
    [plain, createRequire(file)(search)],
  ]);
  const name = fc.constantFrom(
    'id',
    'ID',
    'values',
    'extra_attributes',
    'extraAttributes',
    'score',
    '__proto__',
    '1',
    '$',
  );
  const { reply } = fc.letrec((tie) => ({
    entries: fc.array(fc.tuple(name, tie('reply')), { maxLength: 4 }),
    reply: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom('text', '{"a":1}', 2, null),
      tie('entries').map((entries: any) => Object.fromEntries(entries)),
      tie('entries').map((entries: any) => new Map(entries)),
      tie('entries').map((entries: any) => entries.flat()),
    ),
  }));
  const fields = fc.array(fc.tuple(name, reply), { maxLength: 3 }).map((entries) => Object.fromEntries(entries));
  const usual = fc.record(
    {
      id: fc.constantFrom('key', 2),
      extra_attributes: fields,
      values: fc.constantFrom([], [], ['a', 'b']),
      score: reply,
    },
    { requiredKeys: ['extra_attributes'], noNullPrototype: true },
  );
  function read(client: any, row: unknown) {
    try {
      const results = [
        client.parseSearchResultRow(row),
        client.parseAggregateResultRow(row),
        client.getMapValue(row, ['score']),
        transformers.get(client).default.transformReply[3]({ results: [row] }),
      ];
      return inspect(results, { depth: null });
    } catch (error) {
      // The client trips over a Map that `__proto__` has made a prototype.
      return String(error);
    }
  }
  fc.assert(
    fc.property(fc.oneof(reply, usual), (row) => read(quick, row) === read(plain, row)),
    { seed: 1, numRuns: 4000 },
  );
});
