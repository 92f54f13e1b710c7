import fc from 'fast-check';
import { describe, expect, expectTypeOf, it } from 'vitest';
import { integer } from '../../src/kernel/commands/arguments';
import {
  declareOptions,
  exclusive,
  flag,
  isAvailable,
  lastOf,
  refused,
  repeated,
  value,
  values,
} from '../../src/kernel/commands/options';
import { Client } from '../../src/kernel/client';
import { Server } from '../../src/kernel/server';
import { REDIS_8_0 } from '../../src/profiles/redis-8.0';

const client = new Client(new Server(REDIS_8_0));
const words = (text: string) => ['CMD', ...text.split(' ').filter(Boolean)];
const failure = (label: string) => (word: string) => new Error(`${label} ${word}`);

describe('declared options', () => {
  const OPTIONS = declareOptions({
    get: flag(),
    force: flag({ once: true }),
    count: value(integer),
    limit: values(2, (pair) => pair.map((word) => integer(word))),
    prefix: repeated(value()),
    expiry: exclusive({ ex: value(integer), keepttl: flag() }),
    by: exclusive({ byscore: flag(), bylex: flag() }, { once: true }),
    order: lastOf({ asc: flag(), desc: flag() }),
    noack: refused(() => new Error('not here')),
  });
  const parse = (text: string) => OPTIONS.parse(client, words(text), 1);

  it.each([
    ['', {}],
    ['GET get gEt', { get: true }],
    ['get\0junk', { get: true }],
    ['COUNT 1 COUNT 2', { count: 2 }],
    ['LIMIT 1 2 FORCE', { limit: [1, 2], force: true }],
    ['PREFIX GET PREFIX a\0B', { prefix: ['GET', 'a\0B'] }],
    ['EX 1 ex 2 BYLEX', { expiry: 2, by: 'bylex' }],
    ['KEEPTTL KEEPTTL', { expiry: 'keepttl' }],
    ['DESC ASC', { order: 'asc' }],
  ])('reads %j', (text, result) => expect(parse(text)).toStrictEqual(result));

  it.each([
    'nope',
    '1',
    '\0get',
    '__proto__',
    'constructor',
    'expiry',
    'COUNT',
    'LIMIT x',
    'FORCE force',
    'KEEPTTL EX x',
    'BYLEX BYLEX',
    'BYLEX BYSCORE',
    'nope COUNT x',
  ])('finds a syntax error in %j', (text) => expect(() => parse(text)).toThrow('ERR syntax error'));

  it('reports the first fault from the left', () => {
    expect(() => parse('COUNT x COUNT 1 nope')).toThrow('not an integer');
    expect(() => parse('NOACK COUNT x')).toThrow('not here');
  });

  it('types its result', () => {
    const { get, count, prefix, expiry, order } = parse('');
    expectTypeOf(get).toEqualTypeOf<true | undefined>();
    expectTypeOf(count).toEqualTypeOf<number | undefined>();
    expectTypeOf(prefix).toEqualTypeOf<string[] | undefined>();
    expectTypeOf(expiry).toEqualTypeOf<number | 'keepttl' | undefined>();
    expectTypeOf(order).toEqualTypeOf<'asc' | 'desc' | undefined>();
  });

  it.each([
    ['GET 1.5 GET', { get: true }, 2],
    ['GET COUNT', { get: true }, 2],
    ['FORCE FORCE', { force: true }, 2],
    ['COUNT 1', { count: 1 }, 3],
  ])('stops where the options of %j end', (text, options, next) => {
    expect(OPTIONS.parseLeading(client, words(text), 1)).toStrictEqual({ options, next });
  });

  it('keeps 32 restricted options apart, and refuses a declaration with more', () => {
    const names = Array.from({ length: 33 }, (_, i) => `o${i}`);
    const parseAll = (count: number, ...args: string[]) =>
      declareOptions(Object.fromEntries(names.slice(0, count).map((name) => [name, flag({ once: true })]))).parse(
        client,
        args,
        0,
      );
    expect(Object.keys(parseAll(32, ...names.slice(0, 32)))).toHaveLength(32);
    expect(() => parseAll(32, 'o31', 'o31')).toThrow('syntax error');
    expect(() => parseAll(33, 'o0')).toThrow('At most 32');
  });

  it('gives readers the client and a context, and lets them size a value', () => {
    const sized = declareOptions({
      weights: values(
        (_args, _first, count: number) => count,
        (given, seen, count) => [given, seen === client, count],
      ),
      return: values(
        (args, first) => 1 + integer(args[first] ?? '0'),
        (given) => given.slice(1),
      ),
    });
    expect(sized.parse(client, words('RETURN 1 a WEIGHTS 3 4'), 1, 2)).toEqual({
      return: ['a'],
      weights: [['3', '4'], true, 2],
    });
    expect(() => sized.parse(client, words('RETURN 2 a'), 1, 2)).toThrow('syntax error');
  });
});

describe('errors of a command’s own', () => {
  const once = { once: true, conflict: failure('twice') };
  const plain = declareOptions({ a: value(integer, once) }, { unknown: failure('unknown') });
  const wordy = declareOptions(
    { a: value(integer, once), b: value(integer, { missing: failure('bare') }) },
    { missing: failure('missing') },
  );

  it.each([
    ['Nope', plain, 'unknown Nope'],
    ['A', plain, 'unknown A'],
    ['a 1 A x', plain, 'twice A'],
    ['a 1 A', plain, 'unknown A'],
    ['A', wordy, 'missing A'],
    ['B', wordy, 'bare B'],
    ['a 1 A', wordy, 'twice A'],
  ])('%j (%#)', (text, parser, message) => {
    expect(() => parser.parse(client, words(text), 1)).toThrow(new Error(message));
  });
});

describe('since', () => {
  it('compares versions by number', () => {
    expect(['2.6', '7.10', '8.0', REDIS_8_0.version].filter((since) => !isAvailable(client, since))).toEqual([]);
    expect(['8.0.10', '8.2', '10.0'].filter((since) => isAvailable(client, since))).toEqual([]);
  });

  it('makes a later option exactly an unknown word', () => {
    const failures = { unknown: failure('unknown'), missing: failure('missing') };
    const repeats = { conflict: failure('conflict') };
    const [old, later] = [flag({ since: '7.0' }), value(integer, { since: '99.0' })];
    const withIt = declareOptions({ later, mode: exclusive({ old, newer: later }, repeats) }, failures);
    const without = declareOptions({ mode: exclusive({ old }, repeats) }, failures);
    const outcome = (parser: typeof withIt, args: string[]) => {
      const leading = parser.parseLeading(client, args, 0);
      try {
        return [leading, parser.parse(client, args, 0)];
      } catch (error) {
        return [leading, String(error)];
      }
    };
    expect(withIt.parse(client, ['OLD'], 0)).toEqual({ mode: 'old' });
    const property = fc.property(
      fc.array(fc.constantFrom('OLD', 'later', 'NEWER', '1', 'x'), { maxLength: 4 }),
      (args) => {
        expect(outcome(withIt, args)).toEqual(outcome(without, args));
      },
    );
    fc.assert(property, { seed: 1 });
  });
});
