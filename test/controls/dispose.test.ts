import { runInNewContext } from 'node:vm';
import { expect, onTestFinished, test, vi } from 'vitest';

test("a server is disposable in a fresh context, such as Jest's", async () => {
  const freshSymbol = runInNewContext('Symbol');
  vi.stubGlobal('Symbol', freshSymbol);
  onTestFinished(() => void vi.unstubAllGlobals());
  const { createServer } = await import('../../src');
  const server = createServer();
  server.call('SET', 'k', 'v');

  expect([typeof freshSymbol.dispose, typeof freshSymbol.asyncDispose]).toEqual(['symbol', 'symbol']);
  server[freshSymbol.dispose]();
  expect(server.call('DBSIZE')).toBe(0);
});
