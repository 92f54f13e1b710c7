import { beforeEach, describe, expect, test } from 'vitest';
import { createServer } from '../../src/index';

const server = createServer();
const call = (...args: (string | number | Buffer)[]) => server.call(...args);

beforeEach(() => server.reset());

describe.each([
  {
    type: 'ReJSON-RL',
    create: ['JSON.SET', '$', '{"b":1.0,"a":9223372036854775807}'],
    edit: ['JSON.SET', '$.c', 1],
    read: ['JSON.GET', '$'],
  },
])('a $type key', ({ type, create, edit, read }) => {
  const on = (key: string, [name, ...args]: (string | number)[]) => call(name, key, ...args);
  let before: unknown;

  beforeEach(() => {
    on('key', create);
    before = on('key', read);
  });

  test('is found by its type', () => {
    call('SET', 'other', 'text');
    expect(call('SCAN', 0, 'TYPE', type)).toEqual(['0', ['key']]);
  });

  test('keeps its expiry when edited, and then expires', () => {
    call('EXPIRE', 'key', 60);
    on('key', edit);
    server.clock.advance(60_001);
    expect(call('EXISTS', 'key')).toBe(0);
  });

  test('is copied, not shared', () => {
    call('COPY', 'key', 'copy');
    on('key', edit);
    expect(on('copy', read)).toEqual(before);
    expect(on('key', read)).not.toEqual(before);
  });

  test('comes back from a snapshot each time', () => {
    const snapshot = server.snapshot();
    for (let round = 0; round < 2; round++) {
      on('key', edit);
      server.restore(snapshot);
      expect(on('key', read)).toEqual(before);
    }
  });

  test('can be seeded from its dump', () => {
    const dump = server.dump();
    server.reset();
    server.seed(dump);
    expect([call('TYPE', 'key'), on('key', read)]).toEqual([type, before]);
  });

  test('is read and written by scripts', () => {
    const script = 'return redis.call(ARGV[1], KEYS[1], unpack(ARGV, 2))';
    expect(() => call('EVAL_RO', script, 1, 'key', ...edit)).toThrow('Write commands are not allowed');
    expect(call('EVAL_RO', script, 1, 'key', ...read)).toEqual(before);
    call('EVAL', script, 1, 'key', ...edit);
    expect(on('key', read)).not.toEqual(before);
  });
});

describe('commands that we lack', () => {
  test.each(['', 'msetex', 'JSON.NOTHING', 'vaddx'])('%j is merely unknown', (name) => {
    expect(() => call(name)).toThrow(`ERR unknown command '${name}', with args beginning with: `);
  });
});
