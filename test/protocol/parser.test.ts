import fc from 'fast-check';
import { expect, test } from 'vitest';
import { quote, splitWords } from '../../src/protocol/inline';
import { RequestParser } from '../../src/kernel/request-parser';

const LIMITS = { maxBulkLength: 512 * 1024 * 1024, isAuthenticated: true };

function parse(chunks: Iterable<string>, limits = LIMITS): string[][] {
  const parser = new RequestParser(limits);
  const commands: string[][] = [];
  for (const chunk of chunks) {
    parser.feed(chunk);
    for (let args = parser.next(); args; args = parser.next()) commands.push(args);
  }
  return commands;
}

const bytes = fc.string({ unit: fc.constantFrom(...'a1 *$\r\n\0"\'\\\xff'), maxLength: 20 });
const command = fc.array(bytes, { minLength: 1, maxLength: 4 });

test('frames and inline commands survive a split at any byte', () => {
  const property = fc.property(fc.array(fc.tuple(command, fc.boolean()), { maxLength: 4 }), (requests) => {
    const commands = requests.map(([args]) => args);
    const frame = (args: string[]) =>
      `*${args.length}\r\n${args.map((arg) => `$${arg.length}\r\n${arg}\r\n`).join('')}`;
    const wire = requests
      .map(([args, isInline]) => (isInline ? `${args.map(quote).join(' ')}\r\n` : frame(args)))
      .join('');
    expect(parse(wire)).toEqual(commands);
    for (let at = 0; at <= wire.length; at++) expect(parse([wire.slice(0, at), wire.slice(at)])).toEqual(commands);
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test.each([
  ['*x\r\n', 'invalid multibulk length'],
  ['*01\r\n', 'invalid multibulk length'],
  ['*1\r\n$\r\n', 'invalid bulk length'],
  ['*1\r\n$99999999999999999999\r\n', 'invalid bulk length'],
  [`*${'1'.repeat(70_000)}`, 'too big mbulk count string'],
  [`*1\r\n$${'1'.repeat(70_000)}`, 'too big bulk count string'],
  ['x'.repeat(70_000), 'too big inline request'],
])('bad frame %# is refused', (wire, detail) => {
  expect(() => parse([wire])).toThrow(`ERR Protocol error: ${detail}`);
});

test('a client that has not authenticated gets small limits', () => {
  const limits = { ...LIMITS, isAuthenticated: false };
  expect(() => parse(['*11\r\n'], limits)).toThrow('unauthenticated multibulk length');
  expect(() => parse(['*1\r\n$16385\r\n'], limits)).toThrow('unauthenticated bulk length');
});

test('one command is capped at 1 GB', () => {
  const parser = new RequestParser(LIMITS);
  const argument = `$${2 ** 27}\r\n${'x'.repeat(2 ** 27)}\r\n`;
  parser.feed('*9\r\n');
  for (let i = 0; i < 7; i++) parser.feed(argument);
  expect(parser.next()).toBeUndefined();
  parser.feed(`$${2 ** 27}\r\n`);
  expect(() => parser.next()).toThrow('at most 1 GB');
});

test.each(['"a', "'a", '"a"b', "'a'b", 'a"b', `${'a'.repeat(60_000)}"`, `"${'\\"'.repeat(30_000)}`])(
  'line %# has unbalanced quotes',
  (line) => expect(splitWords(line)).toBeUndefined(),
);
