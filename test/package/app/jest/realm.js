// A process's test files share the engine. Nothing that it gives them may show that, and nothing may pass between them.
const { configure, createServer, getServer, servers } = require('redis-double');

const isOwn = (value) =>
  typeof value !== 'object' ||
  value === null ||
  Buffer.isBuffer(value) ||
  (value instanceof Object &&
    [...(value instanceof Set || value instanceof Map ? value : Object.values(value))].every(isOwn));

const thrownBy = (action) => {
  try {
    action();
  } catch (error) {
    return error;
  }
};

test('the controls give values of the test’s own realm', () => {
  const server = createServer();
  const recorded = server.record();
  const keys = {
    list: ['a'],
    set: new Set(['a']),
    board: new Map([['a', 1]]),
    hash: { field: 'value' },
    events: { $stream: { '1-1': { kind: 'login' } } },
    document: { $json: { list: [1, { deep: [] }] } },
  };
  server.seed(keys);
  expect(server.dump()).toStrictEqual(keys);
  expect(server.call('EVAL', 'return {1, {2}}', 0)).toStrictEqual([1, [2]]);
  server.call('TS.ADD', 'series', 1, 2, 'LABELS', 'a', 'b');
  server.call('VADD', 'vectors', 'VALUES', 2, 1, 0, 'a');
  server.call('HEXPIRE', 'hash', 60, 'FIELDS', 1, 'field');
  const { masters } = createServer({ cluster: { masters: 2 } }).cluster;
  const results = { dump: server.dump(), history: server.history(), recorded, masters, servers: servers() };
  expect(Object.keys(results).filter((name) => !isOwn(results[name]))).toEqual([]);
});

test('a stub gets an array of the test’s own realm', async () => {
  const server = createServer();
  server.stub({ command: 'GET' }, (args) => String(args instanceof Array));
  const send = await require('../store').redis(server.url);
  expect(await send('GET', 'key')).toBe('true');
});

test('the controls throw errors of the test’s own realm', () => {
  const server = createServer();
  expect(thrownBy(() => configure({ emulate: 'redis-1.0' }))).toBeInstanceOf(TypeError);
  expect(thrownBy(() => createServer({ config: { hz: 'often' } }))).toBeInstanceOf(TypeError);
  expect(thrownBy(() => server.seed({ key: { $json: () => {} } }))).toBeInstanceOf(Error);
  expect(thrownBy(() => server.seed({ key: [null] }))).toBeInstanceOf(Error);
  expect(thrownBy(() => server.call('NOPE'))).toBeInstanceOf(Error);
  expect(thrownBy(() => server.load(__filename))).toBeInstanceOf(Error);
});

test('a file finds nothing of the one before it, and follows its own Date and variables', () => {
  const server = getServer('left-behind:6379');
  expect([server.dump(), server.history(), server.call('CONFIG', 'GET', 'hz')]).toEqual([{}, [], ['hz', '10']]);
  server.call('SET', 'key', 'value');
  server.call('CONFIG', 'SET', 'hz', '20');

  const now = jest.spyOn(Date, 'now').mockReturnValue(5000);
  expect(server.call('TIME')[0]).toBe('5');
  now.mockRestore();

  process.env.REDIS_DOUBLE_EMULATE = 'redis-7.0';
  expect(createServer().call('INFO', 'server')).toContain('redis_version:7.0');
  delete process.env.REDIS_DOUBLE_EMULATE;
});
