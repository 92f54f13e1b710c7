import { expect, test } from 'vitest';
import { createServer } from '../../src/index';

const COUNTER = "#!lua name=counter\nlocal n = 0 redis.register_function('next', function() n = n + 1 return n end)";

test('a script reaches nothing of JavaScript', () => {
  const probe = `local t = {__proto__ = 1, constructor = 2}
    return {type(({}).constructor), type(('').length), type(redis.toString), cjson.encode(cjson.decode('{"__proto__":{"a":1}}')), t.__proto__}`;
  expect(createServer().call('EVAL', probe, '0')).toEqual(['nil', 'nil', 'nil', '{"__proto__":{"a":1}}', 1]);
});

test("a script's addresses, and the order that they give, do not depend on what other servers have run", () => {
  const script = `local t, order = {}, '' for i = 1, 8 do t[{}] = i end
    for _, i in pairs(t) do order = order .. i end return {order, tostring(t), tostring(string.len)}`;
  const [first, second] = [createServer(), createServer()].map((server) => server.call('EVAL', script, '0'));
  expect(second).toEqual(first);
});

test('a library finds its keys of tables again when its functions run', () => {
  const server = createServer();
  const code = `#!lua name=keys
    local key = {} local t = {[{}] = 1, [key] = 2} redis.register_function('find', function() return t[key] end)`;
  server.call('FUNCTION', 'LOAD', code);
  expect(server.call('FCALL', 'find', '0')).toBe(2);
});

test('servers share no Lua state, and a reset clears it', () => {
  const [one, other] = [createServer(), createServer()];
  const third = 'return cjson.encode(1 / 3)';
  one.call('EVAL', 'cjson.encode_number_precision(3)', '0');
  expect([one.call('EVAL', third, '0'), other.call('EVAL', third, '0')]).toEqual(['0.333', '0.33333333333333']);
  one.reset();
  expect(one.call('EVAL', third, '0')).toBe('0.33333333333333');
});

test('a snapshot keeps scripts and libraries, whose code runs afresh', () => {
  const server = createServer();
  const sha = server.call('SCRIPT', 'LOAD', 'return 7') as string;
  server.call('FUNCTION', 'LOAD', COUNTER);
  expect([server.call('FCALL', 'next', '0'), server.call('FCALL', 'next', '0')]).toEqual([1, 2]);
  const snapshot = server.snapshot();
  server.reset();
  expect(() => server.call('FCALL', 'next', '0')).toThrow('Function not found');
  server.restore(snapshot);
  expect([server.call('EVALSHA', sha, '0'), server.call('FCALL', 'next', '0')]).toEqual([7, 1]);
});

test('only the 500 most recently used EVAL scripts stay, besides those that were loaded', () => {
  const server = createServer();
  const shaOf = (body: string) => createServer().call('SCRIPT', 'LOAD', body) as string;
  server.call('SCRIPT', 'LOAD', 'return -1');
  for (let i = 0; i < 500; i++) server.call('EVAL', `return ${i}`, '0');
  server.call('EVALSHA', shaOf('return 0'), '0');
  server.call('EVAL', 'return 500', '0');
  expect(server.call('SCRIPT', 'EXISTS', ...[-1, 0, 1, 2].map((n) => shaOf(`return ${n}`)))).toEqual([1, 1, 0, 1]);
});

// Redis 8.0.2 crashes on the first two, so they cannot be scenarios.
test.for([
  [['EVAL', 'error({})', '0'], 'ERR unknown error script:'],
  [
    ['FUNCTION', 'LOAD', `${COUNTER} redis.register_function('next', function() end)`],
    'Function already exists in the library',
  ],
  [['EVAL', 'return string.dump(function() end)', '0'], 'redis-double does not support string.dump'],
  [['SCRIPT', 'DEBUG', 'YES'], 'redis-double does not support SCRIPT DEBUG'],
] as const)('%j is refused', ([[name, ...args], message]) => {
  expect(() => createServer().call(name, ...args)).toThrow(message);
});
