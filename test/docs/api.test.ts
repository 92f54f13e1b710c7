import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as api from '../../src';
import { SERVER_OPTIONS } from '../../src/handles';
import { ROOT } from '../support/run';
import { read } from './pages';

const spans = [...read('docs/api.md').matchAll(/`([^`]+)`/g)].map(([, span]) => span);
/** What each span of code begins with: `seed` for `seed(keys)`. */
const listed = new Set(spans.map((span) => /^[\w/.*-]*/.exec(span)![0]));

const all = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map((match) => match[1]);

function members() {
  const server = api.createServer({ cluster: { masters: 1, replicas: 1 } });
  const { clock, cluster } = server;
  const { sentinel } = api.createServer({ sentinel: 'main' });
  const parts = [server, clock, cluster, cluster.masters[0], cluster.replicas[0], sentinel];
  const methods = Object.getOwnPropertyNames(Object.getPrototypeOf(server)).filter((name) => name !== 'constructor');
  return [...methods, ...parts.flatMap(Object.keys)];
}

const source = ['src', 'adapters']
  .flatMap((folder) => readdirSync(join(ROOT, folder), { recursive: true }).map((file) => `${folder}/${file}`))
  .filter((file) => file.endsWith('.ts'));

test.for<[string, () => string[]]>([
  ['function', () => Object.keys(api)],
  ['type', () => all(read('src/index.ts'), /export type \{([^}]*)\}/g).flatMap((names) => all(names, /(\w+)/g))],
  ['option', () => SERVER_OPTIONS],
  ['member of a server', members],
  ['environment variable', () => source.flatMap((file) => all(read(file), /\b(REDIS_DOUBLE\w*)/g))],
  [
    'entry',
    () =>
      Object.keys(JSON.parse(read('package.json')).exports)
        .filter((path) => path !== './package.json')
        .map((path) => `redis-double${path.slice(1)}`),
  ],
])('docs/api.md lists every %s', ([, find]) => {
  const names = find();
  expect(names).not.toEqual([]);
  expect(names.filter((name) => !listed.has(name))).toEqual([]);
});
