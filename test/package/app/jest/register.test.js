const { startCanary } = require('../canary');

require('./checks');

test('a copy nested in a library is redirected', async () => {
  expect(await require('library').count('redis://cache.invalid')).toBe(1);
  expect(require('redis-double').getServer('cache.invalid').call('GET', 'count')).toBe('1');
});

test('other traffic is untouched', async () => {
  const canary = await startCanary();
  expect(await canary.echo('GET / HTTP/1.1\r\n')).toBe('GET / HTTP/1.1\r\n');
  await canary.close();
});
