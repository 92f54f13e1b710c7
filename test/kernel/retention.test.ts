import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { createServer } from '../../src';
import { RequestParser } from '../../src/kernel/request-parser';

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');

const ROUNDS = 100;
const SIZE = 100_000;
const SHORT = 'a-value-of-some-thirty-bytes';
const large = (round: number) => `${round}`.padEnd(SIZE, 'x');

function heapUsed() {
  collect();
  return process.memoryUsage().heapUsed;
}

/** Fails if the rounds, with what they return, hold a quarter of their large strings. */
function expectLittleKept(play: (round: number) => unknown) {
  const kept = [play(-1)];
  const before = heapUsed();
  for (let round = 0; round < ROUNDS; round++) kept.push(play(round));
  expect(heapUsed() - before).toBeLessThan((ROUNDS * SIZE) / 4);
  expect(kept).toHaveLength(ROUNDS + 1);
}

const CUTS = [
  'big:sub(2, 31)',
  'big:match(("."):rep(30))',
  'big:match("(" .. ("."):rep(30) .. ")")',
  'big:gmatch(("."):rep(30))()',
  `cjson.decode(cjson.encode({ big, '${SHORT}' }))[2]`,
  `cmsgpack.unpack(cmsgpack.pack({ big, '${SHORT}' }))[2]`,
  'struct.unpack("c30", big)',
];
const WHITTLED = '(function(s) while #s > 30 do s = s:sub(#s / 4) end return s end)(big)';
const BIG = `local big = ARGV[1] .. ("x"):rep(${SIZE})`;

test.for([...CUTS, WHITTLED, 'string.format("%.30s", big)'])('a script stores and returns %s', (expression) => {
  const server = createServer();
  const script = `${BIG} local piece = ${expression} redis.call('SET', ARGV[1], piece) return piece`;
  expectLittleKept((round) => server.call('EVAL', script, 0, round));
});

test.for([...CUTS, '"prefix:" .. big:sub(2, 31)'])('a function keeps %s', (expression) => {
  const server = createServer();
  const body = `${BIG} kept[#kept + 1] = ${expression}`;
  server.call(
    'FUNCTION',
    'LOAD',
    `#!lua name=l\nlocal kept = {} redis.register_function('f', function(_, ARGV) ${body} end)`,
  );
  expectLittleKept((round) => server.call('FCALL', 'f', 0, round));
});

test('a JSON document loses its large member', () => {
  const server = createServer();
  expectLittleKept((round) => {
    server.call('JSON.SET', round, '$', JSON.stringify({ large: large(round), [SHORT]: SHORT }));
    server.call('JSON.DEL', round, '$.large');
  });
});

test('a range outlives its key', () => {
  const server = createServer();
  expectLittleKept((round) => {
    server.call('SET', 'large', large(round));
    return server.call('GETRANGE', 'large', 1, 30);
  });
});

test('an application stores and seeds a slice', () => {
  const server = createServer();
  expectLittleKept((round) => {
    server.call('RPUSH', 'list', large(round).slice(0, 30));
    server.seed({ [round]: large(round).slice(0, 30) });
  });
});

test('the history keeps no large argument, reply or error', () => {
  const server = createServer();
  expectLittleKept((round) => {
    server.call('SET', 'large', large(round));
    server.call('GET', 'large');
    server.call('MGET', 'large', ...Array.from({ length: 1000 }, (_, i) => `${round} ${i}`.padEnd(100)));
    expect(() => server.call('EVAL', 'return { err = ARGV[1] }', 0, large(round))).toThrow();
    expect(() => server.call('EVAL', `return return ${large(round)}`, 0)).toThrow();
  });
});

const bulk = `*1\r\n$${SHORT.length}\r\n${SHORT}`;

test.for([
  ['within a chunk', `${bulk}\r\n`, ''],
  ['whose line ends in the next chunk', bulk, '\r\n'],
  ['of an inline command', `${SHORT}\r\n`, ''],
])('the parser cuts an argument %s', ([, tail, next]) => {
  expectLittleKept((round) => {
    const parser = new RequestParser({ maxBulkLength: SIZE, isAuthenticated: true });
    parser.feed(`*1\r\n$${SIZE}\r\n${large(round)}\r\n${tail}`);
    parser.feed(next);
    parser.next();
    const args = parser.next();
    expect(args).toEqual([SHORT]);
    return args;
  });
});
