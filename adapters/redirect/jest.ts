import { applicationFiles, loadClientFile } from '../client';
import { runnerRequire } from '../loader/host';
import { registerFile } from './entry';
import { findInstalledClients } from './installed';

interface JestGlobals {
  jest: { doMock(id: string, factory: () => unknown): void; isEnvironmentTornDown?(): boolean };
  afterAll(hook: () => void): void;
}

/** Jest loads modules itself, and its mocks end with the test file. Returns a function that tells when that is. */
export function redirectInJest(): () => boolean {
  // Jest 29 gives its globals only to a file that it has run itself.
  const { jest, afterAll } = runnerRequire(registerFile())('@jest/globals') as JestGlobals;
  for (const main of findInstalledClients(applicationFiles())) jest.doMock(main, () => loadClientFile(main));
  if (jest.isEnvironmentTornDown) return jest.isEnvironmentTornDown;
  // Before Jest 29.5.
  let isOver = false;
  afterAll(() => void (isOver = true));
  return () => isOver;
}
