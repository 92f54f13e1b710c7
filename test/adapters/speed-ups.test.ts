// A rewrite that finds no text does nothing, so only this shows when a new version of a client has outgrown one.
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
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
  redis: named('redis5'),
};

function filesOf(client: string): string[] {
  let main = createRequire(import.meta.filename).resolve(client);
  if (/^redis[45]?$/.test(client)) main = createRequire(main).resolve('@redis/client');
  const files = readdirSync(dirname(main), { recursive: true, encoding: 'utf8' });
  return files.filter((file) => file.endsWith('.js')).map((file) => join(dirname(main), file));
}

test.each(Object.entries(MEANT_FOR))('%s gets its rewrites, and keeps its line numbers', (client, expected) => {
  const applied = filesOf(client).flatMap((path) => {
    const source = readFileSync(path, 'utf8');
    const rewritten = speedUp(basename(path), source);
    if (rewritten === source) return [];
    expect(rewritten.split('\n')).toHaveLength(source.split('\n').length);
    return Object.entries(SPEED_UPS)
      .filter(([, { file, slow }]) => file === basename(path).toLowerCase() && source.replace(slow, '') !== source)
      .map(([name]) => name);
  });
  expect(new Set(applied)).toEqual(new Set(expected));
});

test('every rewrite is meant for some version', () => {
  expect(new Set(Object.values(MEANT_FOR).flat())).toEqual(new Set(Object.keys(SPEED_UPS)));
});
