import { applicationFiles, loadClientFile } from '../client';
import { runnerRequire } from '../loader/host';
import { findInstalledClients } from './installed';

interface JestGlobals {
  jest: { doMock(id: string, factory: () => unknown): void; isEnvironmentTornDown?(): boolean };
  afterAll(hook: () => void): void;
}

/** Jest loads modules itself, and its mocks end with the test file. Returns a function that tells when that is. */
export function redirectInJest(): () => boolean {
  const { jest, afterAll } = runnerRequire(__filename)('@jest/globals') as JestGlobals;
  for (const main of findInstalledClients(applicationFiles())) jest.doMock(main, () => loadClientFile(main));
  if (jest.isEnvironmentTornDown) return jest.isEnvironmentTornDown;
  // Before Jest 29.5.
  let isOver = false;
  afterAll(() => void (isOver = true));
  return () => isOver;
}
