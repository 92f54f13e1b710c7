import { expect, it } from 'vitest';
import { createServer } from '../../src/index';

it('takes stream ids and idle times from the server clock', () => {
  const server = createServer();
  server.clock.freeze();
  const start = server.clock.now();
  server.call('XGROUP', 'CREATE', 's', 'g', '$', 'MKSTREAM');
  const id = `${start}-0`;
  expect(server.call('XADD', 's', '*', 'f', 'v')).toBe(id);
  server.call('XREADGROUP', 'GROUP', 'g', 'a', 'STREAMS', 's', '>');
  expect(server.call('XADD', 's', '*', 'f', 'v')).toBe(`${start}-1`);

  server.clock.advance(999);
  expect(server.call('XPENDING', 's', 'g', '-', '+', '9')).toEqual([[id, 'a', 999, 1]]);
  expect(server.call('XCLAIM', 's', 'g', 'b', '1000', id)).toEqual([]);
  server.clock.advance(1);
  expect(server.call('XAUTOCLAIM', 's', 'g', 'c', '1000', '-', 'JUSTID')).toEqual(['0-0', [id], []]);
  expect(server.call('XINFO', 'CONSUMERS', 's', 'g')).toEqual([
    ['name', 'a', 'pending', 0, 'idle', 1000, 'inactive', 1000],
    ['name', 'b', 'pending', 0, 'idle', 1, 'inactive', -1],
    ['name', 'c', 'pending', 1, 'idle', 0, 'inactive', 0],
  ]);
});
