const double = require('./worker.cjs');

test('a worker completes a job', async () => {
  expect(await double(21)).toBe(42);
}, 30_000);
