jest.useFakeTimers();
jest.mock('node:fs');

test.each(['ioredis', 'redis'])('%s loads under fake timers and a mocked file system', async (name) => {
  const send = await require('../store')[name]('redis://localhost');
  for (let count = 1; count <= 1000; count++) expect(await send('INCR', name)).toBe(count);
});
