import { describe, expect, test } from 'vitest';
import { Gateway } from '../../src/features/scripting/redis-api';
import { createServer } from '../../src/index';
import { run } from '../../src/lua/calls';
import { compileChunk } from '../../src/lua/compiler/statements';
import { standardGlobals } from '../../src/lua/library';
import { LimitExceeded, withinLimits } from '../../src/lua/limits';
import { Table } from '../../src/lua/table';
import { Closure, first } from '../../src/lua/values';
import { connect, frozenServer } from '../kernel/connect';
import { Chooser, literal } from './chooser';
import { GENERATORS, observed } from './generators';

const STEPS = 300_000;

function evaluate(source: string, steps = STEPS) {
  const main = new Closure(compileChunk(source, '=test'), [], standardGlobals());
  return withinLimits(() => first(run(main, [], (error) => `error: ${error}`)), steps);
}

describe('a runaway script', () => {
  test.for([
    'while true do end',
    'repeat until false',
    'for i = 1, 1 / 0 do end',
    'local function f() return f() end f()',
    'while true do pcall(function() while true do end end) end',
    'xpcall(error, function() while true do end end)',
    'coroutine.resume(coroutine.create(function() while true do end end))',
    'load(function() return " " end)',
    'string.find(("a"):rep(40), ("a?"):rep(40) .. "b")',
    'string.find(("a"):rep(3000), ".-.-.-.-b")',
    'local t = {} for i = 1, 15 do t = {t, t, t, t, t, t} end cmsgpack.pack(t)',
    'local t = {} for i = 1, 99 do t = {t, t} end cjson.encode(t)',
    'local s = ("x"):rep(1e6) for i = 1, 100 do rawequal(s, s) end',
    'local s = ("x"):rep(1e6) for i = 1, 100 do s:sub(1, 4e5) end',
    'table.insert({}, -2 ^ 31, 1)',
    'local s = "x" while true do s = s .. s end',
    'string.rep("x", 2 ^ 30)',
    'local t = {} while true do t[#t + 1] = {} end',
  ])('is stopped: %s', (source) => {
    expect(() => evaluate(source)).toThrow(LimitExceeded);
    expect(evaluate('return coroutine.running() == nil')).toBe(true);
  });

  test.for([
    ['while true do pcall(string.rep, "x", 2 ^ 28) end', 'it ran for more than 200000000 steps'],
    ['local s = "x" for i = 1, 20 do s = s .. s end return s:rep(600)', 'it built a string of more than 512 MB'],
  ])('gets an error reply, and the server goes on: %s', ([source, reason]) => {
    const server = createServer();
    expect(() => server.call('EVAL', `redis.call('SET', 'k', 'v') ${source}`, '0')).toThrow(
      new RegExp(`^ERR redis-double stopped script \\w{40}: ${reason}$`),
    );
    expect(server.call('EVAL', "return redis.call('GET', 'k')", '0')).toBe('v');
  });
});

describe('a script whose work is in its commands', () => {
  const server = frozenServer();
  const client = connect(server);
  for (let i = 0; i < 2000; i++) client.send(`SADD key:${i} ${i}`);

  function evaluateFor(seconds: number, source: string) {
    const globals = standardGlobals();
    globals.set('redis', Table.of(new Gateway(server).api()));
    const main = new Closure(compileChunk(source, '=test'), [], globals);
    return withinLimits(() => first(run(main, [], (error) => `error: ${error}`)), undefined, seconds);
  }

  test.for([
    "while #redis.call('KEYS', 'ready:*') == 0 do end",
    "while true do pcall(redis.pcall, 'SCAN', 0, 'MATCH', 'ready:*', 'COUNT', 1e6) end",
    "while true do redis.call('GET', 'ready') end",
  ])('runs out of time: %s', (source) => {
    expect(() => evaluateFor(0.05, source)).toThrow(new LimitExceeded('it ran for more than 0.05 seconds'));
    expect(evaluateFor(60, "for i = 1, 200 do redis.call('KEYS', 'ready:*') end return 'done'")).toBe('done');
  });
});

describe('depth', () => {
  test('recursion goes as deep as in Redis, then fails in a way that Lua can catch', () => {
    const sum = (n: number) =>
      `local function f(n) return n == 0 and 0 or n + f(n - 1) end return select(2, pcall(f, ${n}))`;
    expect(evaluate(sum(16_000))).toBe(128_008_000);
    expect(evaluate(sum(20_000))).toBe('test:1: stack overflow');
  });

  test.for([
    ['local a = 1 return a' + ' + a'.repeat(50_000), 50_001],
    ['local a = {n = 2} a.a = a return a' + '.a'.repeat(50_000) + '.n', 2],
    ['local function f() return f end return f == f' + '()'.repeat(50_000), true],
    ['return #{' + 'type(1),'.repeat(50_000) + '}', 50_000],
    ['return #cjson.decode(("["):rep(1000) .. ("]"):rep(1000))', 1],
    ['return #("a"):rep(9000):match(("a?"):rep(9000))', 9000],
  ] as const)('long input needs no deep stack (%#)', ([source, result]) => {
    expect(evaluate(source, 1e7)).toBe(result);
  });

  test.for([
    [`select(2, loadstring(("("):rep(1e4)))`, 'chunk has too many syntax levels'],
    [`cjson.decode(("["):rep(1e5))`, 'Found too many nested data structures (1001)'],
    [`cmsgpack.unpack(("\\145"):rep(1e5))`, 'stack overflow'],
    [`cmsgpack.unpack("\\221\\255\\255\\255\\255")`, 'Missing bytes in input.'],
    [`setmetatable({}, {__index = function(t, k) return t[k] end}).x`, 'C stack overflow'],
  ])('too much is refused: %s', ([expression, message]) => {
    expect(evaluate(`return ${expression}`, 1e7)).toContain(message);
  });
});

describe('fuzzing', () => {
  const server = createServer();

  test.for(['damaged source', 'cjson', 'cmsgpack', 'struct', 'patterns'])('%s: only Lua errors', (name) => {
    for (let seed = 1e6; seed < 1e6 + 200; seed++) {
      const notes = server.call('EVAL', observed(GENERATORS[name](new Chooser(seed))), '0') as string[];
      expect(notes.at(-1), `seed ${seed}`).toMatch(/^(true|false "user_script:\d+: )/);
    }
  });

  test('random bytes are compiled or refused', () => {
    const choose = new Chooser(1);
    for (let i = 0; i < 1000; i++) {
      const source = literal(choose.some(30, () => String.fromCharCode(choose.below(choose.pick([128, 256])))));
      expect(evaluate(`local f, why = loadstring(${source}, '=x') return f and 'compiled' or why`)).toMatch(
        /^(compiled$|x:\d+: )/,
      );
    }
  });
});
