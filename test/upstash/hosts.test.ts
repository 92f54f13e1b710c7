// Nothing here can reach the network: the guards are handed a stub in place of the function that they surround.
import { EventEmitter } from 'node:events';
import { afterEach, expect, test, vi } from 'vitest';
import { guardSockets } from '../../adapters/redirect/guard';
import type { Around, Intercept } from '../../adapters/redirect/intercept';
import { redirectFetch } from '../../adapters/redirect/upstash';
import { getServer, passthrough, resetAll } from '../../src/index';

function around(install: (intercept: Intercept) => void) {
  let hook: Around;
  install((_target, _name, given) => void (hook = given));
  const stub = vi.fn(() => new EventEmitter());
  return { stub, call: (...args: unknown[]) => hook(args, stub) as any };
}

afterEach(resetAll);

test.each(['made-up-1.upstash.io', 'Made-Up.KV.vercel-storage.com'])(
  'a fetch of %s is answered in memory',
  async (host) => {
    const { call, stub } = around(redirectFetch);
    const response = await call(`https://${host}/set/k/v`, { headers: { Authorization: 'Bearer any' } });
    expect([await response.json(), getServer(`https://${host}`).dump()]).toEqual([{ result: 'OK' }, { k: 'v' }]);
    expect(stub).not.toHaveBeenCalled();
  },
);

test.each(['qstash.upstash.io', 'made-up-vector.upstash.io'])('a fetch of %s needs passthrough', async (host) => {
  const { call, stub } = around(redirectFetch);
  await expect(call(`https://${host}/v2`)).rejects.toThrow(`call passthrough('https://${host}')`);
  expect(stub).not.toHaveBeenCalled();
  const undo = passthrough(`https://${host}`);
  call(`https://${host}/v2`);
  undo();
  expect(stub).toHaveBeenCalledOnce();
});

test.each(['https://upstash.io.invalid/', 'https://x.invalid/a.upstash.io', 'data:,', undefined])(
  '%s is not taken',
  (url) => {
    const { call, stub } = around(redirectFetch);
    call(url);
    expect(stub).toHaveBeenCalledOnce();
  },
);

test('no socket to Upstash is opened, unless it is passed through', () => {
  const { call, stub } = around(guardSockets);
  const host = 'made-up-1.upstash.io';
  expect(() => call({ host, port: 443 })).toThrow(/stopped a request/);
  expect(() => call(6379, `${host}.`)).toThrow(/stopped a request/);
  expect(stub).not.toHaveBeenCalled();
  for (const address of [`https://${host}`, `${host}:443`]) {
    const undo = passthrough(address);
    call({ host, port: 443 });
    undo();
  }
  expect(stub).toHaveBeenCalledTimes(2);
});
