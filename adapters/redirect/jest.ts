import type { Socket } from 'node:net';
import { applicationFiles, loadClientFile } from '../client';
import { builtin, runnerRequire } from '../loader/host';
import { refuseRedisTraffic } from './guard';
import { findInstalledClients } from './installed';

interface Jest {
  doMock(id: string, factory: () => unknown): void;
}

type Connect = (...args: unknown[]) => Socket;

/** A view of `net` or `tls` whose new sockets are guarded. All else, writes included, goes to the module itself. */
function withGuardedSockets(id: string): object {
  return new Proxy(builtin(id) as object, {
    get(module, name) {
      const value: unknown = Reflect.get(module, name);
      if (name !== 'connect' && name !== 'createConnection') return value;
      if (typeof value !== 'function') return value;
      return new Proxy(value as Connect, { apply: (connect, _, args) => refuseRedisTraffic(connect(...args), args) });
    },
  });
}

/** Jest loads modules itself. Its mocks end with the test file, so nothing here reaches the next one. */
export function redirectInJest(): void {
  const { jest } = runnerRequire(__filename)('@jest/globals') as { jest: Jest };
  for (const main of findInstalledClients(applicationFiles())) jest.doMock(main, () => loadClientFile(main));
  for (const id of ['net', 'node:net', 'tls', 'node:tls']) jest.doMock(id, () => withGuardedSockets(id));
}
